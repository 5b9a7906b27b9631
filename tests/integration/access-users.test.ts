import { afterEach, describe, expect, test, vi } from "vitest";
import { maySeeRows } from "@/lib/model/actor";
import { DAY } from "@/lib/model/time";
import { accept, addToken, addUser, sessionFrom, tokenIn } from "../support/access";
import { call, get, ok } from "../support/api";
import { withEmptyStore } from "../support/store";

withEmptyStore();
afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllEnvs();
});

const invite = (fields = {}, by = undefined) => ok("POST", "invitations", { email: "new@example.com", ...fields }, by);

describe("invitations", () => {
  test("the link decides the email, role and teams, whatever the form sends", async () => {
    await ok("POST", "teams", { name: "Sales-Data" });
    const { link } = await invite({ role: "steward", teams: ["sales-data"] });
    const offer = { email: "new@example.com", role: "steward", teams: ["Sales-Data"] };
    expect(await get(`invitations/preview?token=${tokenIn(link)}`, { token: "" })).toMatchObject(offer);
    const me = await get("me", sessionFrom(await accept(link, { email: "other@example.com", role: "admin" })));
    expect(me).toMatchObject(offer);
    expect(maySeeRows(me, "SALES-DATA")).toBe(true);
    expect((await get("invitations")).items).toEqual([]);
  });

  test("a link uses the public address when one is set", async () => {
    vi.stubEnv("SLUICE_PUBLIC_URL", "https://sluice.example.com/");
    expect((await invite()).link).toMatch(/^https:\/\/sluice\.example\.com\/invite\?token=/);
  });

  test("a link stops working when it is replaced, withdrawn or a week old", async () => {
    const replaced = await invite();
    const withdrawn = await invite();
    expect((await accept(replaced.link)).status).toBe(404);
    await ok("DELETE", `invitations/${withdrawn.id}`);
    expect((await accept(withdrawn.link)).status).toBe(404);
    const old = await invite();
    vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 8 * DAY });
    expect((await accept(old.link)).status).toBe(404);
  });

  test.each([
    ["PATCH", { role: "editor" }],
    ["DELETE", undefined],
  ])("a link dies with its maker's admin role (%s)", async (method, body) => {
    await addUser("admin");
    const leaving = await addUser("admin", { email: "leaving@example.com" });
    const { link } = await invite({ role: "admin" }, leaving);
    await ok(method, `users/${leaving.id}`, body);
    expect((await accept(link)).status).toBe(404);
  });

  test("a known email, an unknown team and a misspelt field are each named", async () => {
    const { email } = await addUser("viewer");
    const refusal = async (body) => (await call("POST", "invitations", body)).body.error.message;
    expect(await refusal({ email: email.toUpperCase() })).toBe("viewer@example.com already has an account.");
    expect(await refusal({ email: "a@example.com", teams: ["x"] })).toBe("There is no team named x. Create it first.");
    expect(await refusal({ email: "a@example.com", rol: "admin" })).toContain('"rol"');
  });
});

describe("users", () => {
  test("a new role applies to an open session at once", async () => {
    const user = await addUser("viewer");
    await ok("PATCH", `users/${user.id}`, { role: "editor" });
    expect((await get("me", user)).role).toBe("editor");
  });

  test("the last admin stays, even when two step down at once", async () => {
    const admins = [await addUser("admin"), await addUser("admin", { email: "second@example.com" })];
    const answers = await Promise.all(admins.map(({ id }) => call("PATCH", `users/${id}`, { role: "viewer" })));
    expect(answers.map(({ status }) => status).sort()).toEqual([200, 409]);
    const last = (await get("users")).items.find(({ role }) => role === "admin");
    expect((await call("DELETE", `users/${last.id}`)).text).toContain("is the only admin");
  });

  test("removing a user ends their session, tokens and reset link", async () => {
    const user = await addUser("editor");
    const token = await addToken("viewer", {}, user);
    const { link } = await ok("POST", "password-resets", { email: user.email });
    expect((await get("users")).items).toMatchObject([{ tokens: 1 }]);
    await ok("DELETE", `users/${user.id}`);
    for (const who of [user, token]) expect((await call("GET", "me", undefined, who)).status).toBe(401);
    expect((await accept(link)).status).toBe(404);
  });
});

describe("teams", () => {
  test("names are unique without regard to case", async () => {
    const { id } = await ok("POST", "teams", { name: "Équipe" });
    expect((await call("POST", "teams", { name: "éQUIPE" })).status).toBe(409);
    expect((await ok("PATCH", `teams/${id}`, { name: "ÉQUIPE" })).name).toBe("ÉQUIPE");
  });

  test("members are set from the team or from the user, and lose it when it is removed", async () => {
    const user = await addUser("steward");
    const sales = await ok("POST", "teams", { name: "sales", members: [user.email] });
    const finance = await ok("POST", "teams", { name: "finance" });
    await ok("PATCH", `users/${user.id}`, { teams: ["Sales", "finance"] });
    expect((await get("me", user)).teams).toEqual(["finance", "sales"]);
    await ok("PATCH", `teams/${sales.id}`, { members: [] });
    await ok("DELETE", `teams/${finance.id}`);
    expect((await get("me", user)).teams).toEqual([]);
  });

  test("an unknown member stores nothing", async () => {
    expect((await call("POST", "teams", { name: "sales", members: ["x@example.com"] })).text).toContain(
      "no user x@example.com",
    );
    expect((await get("teams")).items).toEqual([]);
  });
});

test("the audit log says who did what, newest first, in pages, and can be searched", async () => {
  const admin = await addUser("admin");
  for (const name of ["Alpha", "Équipe", "100%"]) await ok("POST", "teams", { name }, admin);
  const first = await get("audit?limit=2");
  expect(first.items).toMatchObject([
    { actor: admin.email, action: "team.create", subject: "100%" },
    { subject: "Équipe" },
  ]);
  const rest = await get(`audit?cursor=${first.next}`);
  expect(rest).toMatchObject({
    items: [{ subject: "Alpha" }, { action: "user.join" }, { actor: "admin token" }],
    next: null,
  });
  const found = async (text) =>
    (await get(`audit?search=${encodeURIComponent(text)}`)).items.map(({ subject }) => subject);
  expect([await found("ALPHA"), await found("Équipe"), await found("%")]).toEqual([["Alpha"], ["Équipe"], ["100%"]]);
});
