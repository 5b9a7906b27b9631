import { afterEach, describe, expect, test, vi } from "vitest";
import { DAY, MINUTE } from "@/lib/model/time";
import { SignInQuery } from "@/lib/model/views/access";
import { db } from "@/lib/platform/store/current";
import { issueSetupLink } from "@/lib/services/access/invitations/issue";
import { accept, addUser, PASSWORD, sessionFrom, signIn } from "../support/access";
import { call, get, ok } from "../support/api";
import { withEmptyStore } from "../support/store";

withEmptyStore();
afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllEnvs();
});

const skipAhead = (ms) => vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + ms });
const statusOfMe = async (who) => (await call("GET", "me", undefined, who)).status;
const ORIGIN = "http://localhost";

describe("first start", () => {
  test("each start replaces the setup link, until one has made the admin", async () => {
    const old = await issueSetupLink(ORIGIN);
    const fresh = await issueSetupLink(ORIGIN);
    expect((await accept(old, { email: "a@example.com" })).status).toBe(404);
    const admin = sessionFrom(await accept(fresh, { email: " Admin@Example.com " }));
    expect(await get("me", admin)).toMatchObject({ email: "admin@example.com", role: "admin" });
    expect((await accept(fresh, { email: "b@example.com" })).status).toBe(404);
    expect(await issueSetupLink(ORIGIN)).toBeUndefined();
  });

  test("two people racing on the link make one admin", async () => {
    const link = await issueSetupLink(ORIGIN);
    const answers = await Promise.all(["a", "b"].map((name) => accept(link, { email: `${name}@example.com` })));
    expect(answers.map(({ status }) => status).sort()).toEqual([200, 404]);
    expect((await get("users")).items).toHaveLength(1);
  });

  test("a refused form does not use up the link", async () => {
    const link = await issueSetupLink(ORIGIN);
    expect((await accept(link, { email: "a@example.com", password: "short" })).text).toContain(
      "at least 12 characters",
    );
    expect((await accept(link)).text).toContain("email: is required");
    expect((await accept(link, { email: "a@example.com", name: undefined })).text).toContain("name: is required");
    expect((await accept(link, { email: "a@example.com" })).status).toBe(200);
  });

  test.each(["invited", "promoted"])("the link dies when an admin is %s instead", async (how) => {
    const link = await issueSetupLink(ORIGIN);
    const { id } = await addUser(how === "invited" ? "admin" : "viewer");
    await ok("PATCH", `users/${id}`, { role: "admin" });
    expect((await accept(link, { email: "late@example.com" })).status).toBe(404);
  });
});

describe("signing in", () => {
  test("the cookie is hidden from scripts and other sites, and is Secure behind https", async () => {
    const { email } = await addUser("viewer");
    const cookieOf = async (headers) => (await signIn(email, PASSWORD, headers)).headers.get("set-cookie");
    expect(await cookieOf({})).toMatch(/; Path=\/; HttpOnly; SameSite=Lax$/);
    expect(await cookieOf({ "x-forwarded-proto": "https" })).toContain("; Secure");
    vi.stubEnv("SLUICE_PUBLIC_URL", "https://sluice.example.com");
    expect(await cookieOf({})).toContain("; Secure");
  });

  test("a wrong password and an unknown email get the same answer", async () => {
    const { email } = await addUser("viewer");
    const wrong = await signIn(email, "not the password");
    expect(wrong.status).toBe(401);
    expect((await signIn("nobody@example.com")).text).toBe(wrong.text);
  });

  test("an email matches in any case, and a password however its accents were composed", async () => {
    const { link } = await ok("POST", "invitations", { email: "a@example.com" });
    await accept(link, { password: "crème brûlée à deux".normalize("NFC") });
    expect((await signIn("A@Example.COM ", "crème brûlée à deux".normalize("NFD"))).status).toBe(200);
  });

  test("ten wrong guesses, even at once, shut that address out for a while and nobody else", async () => {
    const { email } = await addUser("viewer");
    const stranger = { "x-sluice-client": "127.0.0.9" };
    const guesses = await Promise.all(Array.from({ length: 12 }, (_, n) => signIn(email, `guess ${n}`, stranger)));
    expect(guesses.filter(({ status }) => status === 401)).toHaveLength(10);
    const { body, headers } = await signIn(email, PASSWORD, stranger);
    expect(Math.ceil(Number(headers.get("retry-after")) / 60)).toBe(15);
    expect(body.error).toEqual({
      code: "rate_limited",
      message: "Too many wrong passwords. Try again in 15 minutes.",
    });
    expect((await signIn(email)).status).toBe(200);
    skipAhead(16 * MINUTE);
    expect((await signIn(email, PASSWORD, stranger)).status).toBe(200);
  });

  test("an address, and an account, each have 100 wrong guesses", async () => {
    const { email } = await addUser("viewer");
    const from = (address) => ({ "x-sluice-client": address });
    await signIn(email, "wrong", from("127.0.0.9"));
    // Hashing 98 more would take seconds.
    await db().prisma.guessTally.updateMany({ data: { guesses: 99 } });
    const statusOf = async (...attempt) => (await signIn(...attempt)).status;
    expect(await statusOf("a@example.com", "wrong", from("127.0.0.9"))).toBe(401);
    expect(await statusOf("b@example.com", "wrong", from("127.0.0.9"))).toBe(429);
    expect(await statusOf(email, "wrong", from("127.0.0.8"))).toBe(401);
    expect(await statusOf(email, PASSWORD, from("127.0.0.7"))).toBe(429);
    expect(await statusOf("b@example.com", "wrong", from("127.0.0.7"))).toBe(401);
  });

  test("the page to return to is always on this site", () => {
    const nextOf = (next) => SignInQuery.parse({ next }).next;
    expect(nextOf("/datasets/a%2Fb?tab=runs")).toBe("/datasets/a%2Fb?tab=runs");
    const elsewhere = [
      "https://x.test/a",
      "//x.test",
      "/\\x.test",
      "/\t/x.test",
      "/.//x.test",
      "javascript:alert(1)",
      "http://",
    ];
    for (const next of [...elsewhere, undefined]) expect(nextOf(next), next).toBe("/");
  });
});

describe("a session", () => {
  test("ends on the server at sign-out", async () => {
    const user = await addUser("viewer");
    expect((await call("DELETE", "session", undefined, user)).headers.get("set-cookie")).toContain("Max-Age=0");
    expect(await statusOfMe(user)).toBe(401);
  });

  test("lasts 30 days", async () => {
    const user = await addUser("viewer");
    skipAhead(29 * DAY);
    expect(await statusOfMe(user)).toBe(200);
    skipAhead(2 * DAY);
    expect(await statusOfMe(user)).toBe(401);
  });

  test("works in the environment that its cookie names, if that is a valid name", async () => {
    const { headers } = await addUser("viewer");
    const environmentWith = async (value) =>
      (await get("me", { token: "", headers: { cookie: `${headers.cookie}; sluice_environment=${value}` } }))
        .environment;
    expect(await environmentWith("Staging")).toBe("staging");
    expect(await environmentWith("no%20such%")).toBe("production");
  });

  test("cannot be used by another site, even with an Authorization header beside it", async () => {
    const { headers } = await addUser("admin");
    const post = async (more) =>
      (await call("POST", "teams", { name: "a" }, { token: "", headers: { ...headers, ...more } })).status;
    expect(await post({ "sec-fetch-site": "same-site" })).toBe(403);
    expect(await post({ origin: "http://localhost:8080" })).toBe(403);
    expect(await post({ "sec-fetch-site": "cross-site", authorization: "Basic YTpi" })).toBe(403);
    expect(await post({ "sec-fetch-site": "cross-site", authorization: "Bearer wrong" })).toBe(401);
    expect(await post({ "sec-fetch-site": "same-origin" })).toBe(200);
  });
});

describe("passwords", () => {
  test("changing one needs the old one, and ends the other sessions", async () => {
    const here = await addUser("viewer");
    const there = sessionFrom(await signIn(here.email));
    const password = "another long password";
    expect((await call("POST", "me/password", { current: "wrong", password }, here)).status).toBe(400);
    await ok("POST", "me/password", { current: PASSWORD, password }, here);
    expect([await statusOfMe(here), await statusOfMe(there)]).toEqual([200, 401]);
    expect([(await signIn(here.email)).status, (await signIn(here.email, password)).status]).toEqual([401, 200]);
  });

  test("a reset link sets a new one, ends old sessions and changes nothing else", async () => {
    await ok("POST", "teams", { name: "sales" });
    const user = await addUser("steward", { teams: ["sales"] });
    const { link } = await ok("POST", "password-resets", { email: user.email });
    const fresh = sessionFrom(await accept(link, { password: "another long password", name: "Other" }));
    expect(await get("me", fresh)).toMatchObject({ name: "Test", role: "steward", teams: ["sales"] });
    expect([await statusOfMe(user), (await signIn(user.email)).status]).toEqual([401, 401]);
  });

  test("the store holds no password, session, link or token as it was given out", async () => {
    const user = await addUser("admin");
    const { link } = await ok("POST", "invitations", { email: "a@example.com" });
    const { token } = await ok("POST", "tokens", { name: "ci", role: "ingest" }, user);
    const tables = ["user", "session", "invitation", "token", "auditEntry"];
    const stored = JSON.stringify(await Promise.all(tables.map((table) => db().prisma[table].findMany())));
    expect(stored).toContain(user.email);
    for (const secret of [PASSWORD, user.headers.cookie.split("=")[1], link.split("=")[1], token]) {
      expect(stored).not.toContain(secret);
    }
  });
});
