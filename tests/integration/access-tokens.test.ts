import { afterEach, expect, test, vi } from "vitest";
import { DAY } from "@/lib/model/time";
import { addToken, addUser, PASSWORD } from "../support/access";
import { call, get, hoursAgo, ok } from "../support/api";
import { withEmptyStore } from "../support/store";

withEmptyStore();
afterEach(() => vi.useRealTimers());

const statusOf = async (method, path, body, who) => (await call(method, path, body, who)).status;
const mint = (fields, maker) => statusOf("POST", "tokens", { name: "child", role: "viewer", ...fields }, maker);
const runs = () => ({ runs: [{ dataset: "a.b", id: "1", at: hoursAgo(1), checks: [{ name: "c", status: "pass" }] }] });

test("a token is shown once, acts with its user's teams, and stops when revoked", async () => {
  await ok("POST", "teams", { name: "sales" });
  const user = await addUser("steward", { teams: ["sales"] });
  const token = await addToken("steward", {}, user);
  expect(await get("me", token)).toMatchObject({ email: user.email, role: "steward", teams: ["sales"] });
  const listed = await call("GET", "tokens", undefined, user);
  expect(listed.body.items).toMatchObject([{ state: "active", lastUsedAt: expect.any(String) }]);
  expect(listed.text).not.toContain(token.token);
  await ok("DELETE", `tokens/${token.id}`, undefined, user);
  expect(await statusOf("GET", "me", undefined, token)).toBe(401);
});

test("a token stops when it expires", async () => {
  const token = await addToken("viewer", { expiresInDays: 7 });
  expect(await statusOf("GET", "me", undefined, token)).toBe(200);
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 8 * DAY });
  expect(await statusOf("GET", "me", undefined, token)).toBe(401);
  expect((await get("tokens")).items[0].state).toBe("expired");
});

test("a token never acts above its user's present role, and an ingest token never becomes a reader", async () => {
  const user = await addUser("editor");
  const [editing, ingesting] = [await addToken("editor", {}, user), await addToken("ingest", {}, user)];
  expect(await mint({ role: "steward" }, user)).toBe(403);
  await ok("PATCH", `users/${user.id}`, { role: "viewer" });
  expect((await get("me", editing)).role).toBe("viewer");
  expect(await statusOf("POST", "runs", runs(), ingesting)).toBe(401);
  expect(await statusOf("GET", "me", undefined, ingesting)).toBe(401);
  expect(await mint({ role: "ingest" }, user)).toBe(403);
  expect((await get("tokens")).items).toMatchObject([{ state: "suspended" }, { state: "active", actsAs: "viewer" }]);
});

test("a token for one environment sends there, and reaches no other", async () => {
  const token = await addToken("admin", { environment: "Staging" });
  const other = await addToken("viewer");
  expect((await ok("POST", "runs", runs(), token)).environments).toEqual(["staging"]);
  expect(await statusOf("POST", "runs?environment=production", runs(), token)).toBe(403);
  expect(await statusOf("POST", "runs", { runs: [{ ...runs().runs[0], environment: "production" }] }, token)).toBe(403);
  expect(await statusOf("GET", "audit", undefined, token)).toBe(403);
  expect(await statusOf("POST", "invitations", { email: "a@example.com" }, token)).toBe(403);
  expect(await statusOf("DELETE", `tokens/${other.id}`, undefined, token)).toBe(404);
});

test("a token cannot make one that is wider or lives longer", async () => {
  const parent = await addToken("editor", { environment: "staging", expiresInDays: 7 }, await addUser("admin"));
  for (const wider of [{ role: "admin" }, { environment: "production" }, { expiresInDays: 8 }]) {
    expect(await mint(wider, parent), JSON.stringify(wider)).toBe(403);
  }
  expect(await addToken("ingest", {}, parent)).toMatchObject({ environment: "staging", expiresAt: parent.expiresAt });
});

test("a token that expires cannot leave an account behind, and no token changes a password", async () => {
  const admin = await addUser("admin");
  const token = await addToken("admin", { expiresInDays: 1 }, admin);
  expect(await statusOf("POST", "invitations", { email: "a@example.com", role: "admin" }, token)).toBe(403);
  expect(await statusOf("POST", "password-resets", { email: admin.email }, token)).toBe(403);
  expect(await statusOf("POST", "me/password", { current: PASSWORD, password: PASSWORD }, token)).toBe(403);
});

test("revoking a token revokes all that descend from it", async () => {
  const parent = await addToken("editor");
  const grandchild = await addToken("viewer", {}, await addToken("viewer", {}, parent));
  await ok("DELETE", `tokens/${parent.id}`);
  expect(await statusOf("GET", "me", undefined, grandchild)).toBe(401);
});

test("a reader's token cannot see or revoke wider tokens, or other people's", async () => {
  const admin = await addUser("admin");
  const others = [await addToken("ingest", {}, admin), await addToken("viewer")];
  for (const reader of [await addToken("viewer", {}, admin), await addToken("viewer"), await addUser("viewer")]) {
    const seen = (await get("tokens", reader)).items.map(({ id }) => id);
    for (const { id } of others) {
      expect(seen).not.toContain(id);
      expect(await statusOf("DELETE", `tokens/${id}`, undefined, reader)).toBe(404);
    }
  }
});

test("a misspelt limit is refused, not left out", async () => {
  expect((await call("POST", "tokens", { name: "a", role: "admin", expiresIn: 7 })).text).toContain("expiresIn");
});
