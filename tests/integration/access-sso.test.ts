import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { checkSettings } from "@/cli/server/check-settings";
import { HOUR } from "@/lib/model/time";
import { readSettings } from "@/lib/platform/settings";
import { issueSetupLink } from "@/lib/services/access/invitations/issue";
import { accept, addUser, PASSWORD, sessionFrom, signIn } from "../support/access";
import { call, get, ok } from "../support/api";
import { cookiesFrom, startProvider, visitProvider } from "../support/oidc";
import { withEmptyStore } from "../support/store";

withEmptyStore();

const ORIGIN = "http://localhost";
const ANA = { email: "Ana@Example.com", email_verified: true, name: "Ana Test" };
let provider;

const set = (settings) => Object.entries(settings).map(([name, value]) => vi.stubEnv(name, value));

beforeEach(async () => {
  provider = await startProvider();
  provider.serve(ORIGIN);
  provider.accounts.ana = ANA;
  set(provider.env);
});
afterEach(() => {
  provider.stop();
  vi.useRealTimers();
  vi.unstubAllEnvs();
});

const browse = (path, cookies = []) =>
  call("GET", path, undefined, { token: "", headers: { cookie: cookies.join("; ") } });

async function begin(query = "") {
  const { headers } = await browse(`sso/start${query}`);
  return { address: new URL(headers.get("location"), ORIGIN), cookies: cookiesFrom(headers) };
}

/** Gives where the browser lands, the page's problem, and options for `call` if a session began. */
async function finish(callback, cookies) {
  const { status, headers } = await browse(callback.href, cookies);
  expect(status).toBe(303);
  const [cookie] = cookiesFrom(headers);
  const location = headers.get("location");
  const problem = new URL(location, ORIGIN).searchParams.get("problem") ?? undefined;
  expect(cookie === undefined).toBe(problem !== undefined);
  return { location, problem, token: "", headers: { cookie } };
}

async function sso(account = "ana", query = "") {
  const { address, cookies } = await begin(query);
  return finish(await visitProvider(address, account), cookies);
}

const problemOf = async (account) => (await sso(account)).problem;
const meAfterSso = async (account?) => get("me", await sso(account));
const invite = (fields = {}) => ok("POST", "invitations", { email: "ana@example.com", ...fields });
const audited = async () => (await get("audit")).items.map(({ action }) => action).reverse();
const remove = async (email) =>
  ok("DELETE", `users/${(await get("users")).items.find((user) => user.email === email).id}`);

describe("who gets in", () => {
  test("an invited person joins with their role and teams, and the invitation's link dies", async () => {
    await ok("POST", "teams", { name: "sales" });
    const { link } = await invite({ role: "steward", teams: ["sales"] });
    expect(await meAfterSso()).toMatchObject({
      name: "Ana Test",
      email: "ana@example.com",
      role: "steward",
      teams: ["sales"],
      hasPassword: false,
    });
    expect((await audited()).slice(-3)).toEqual(["user.join", "user.link", "session.sso"]);
    expect((await accept(link)).status).toBe(404);
    expect((await signIn("ana@example.com", "")).status).toBe(401);
  });

  test("a stranger stays out, and the audit log says why", async () => {
    expect(await problemOf("ana")).toBe("uninvited");
    expect((await get("users")).items).toEqual([]);
    expect((await get("audit")).items).toMatchObject([
      { action: "session.refuse", subject: "ana@example.com", detail: "uninvited" },
    ]);
  });

  test.each([false, "false", undefined])("an email whose flag is %s links and admits nobody", async (flag) => {
    set({ SLUICE_OIDC_ALLOWED_DOMAINS: "example.com" });
    await addUser("admin");
    await invite();
    for (const name of ["admin", "ana", "new"]) {
      provider.accounts[name] = { email: `${name}@example.com`, email_verified: flag };
      expect(await problemOf(name), name).toBe("unverified");
    }
  });

  test("once linked, the subject decides and the email does not", async () => {
    await addUser("admin");
    await addUser("editor", { email: "ana@example.com" });
    expect(await meAfterSso()).toMatchObject({ role: "editor", hasPassword: true });
    provider.accounts.ana = { email: "admin@example.com", email_verified: true };
    expect(await meAfterSso()).toMatchObject({ email: "ana@example.com", role: "editor" });
    provider.accounts.successor = ANA;
    expect(await problemOf("successor")).toBe("taken");
    await accept((await ok("POST", "password-resets", { email: ANA.email })).link);
    expect((await meAfterSso("successor")).role).toBe("editor");
  });

  test("the same subject at another issuer is someone else", async () => {
    await invite({ role: "admin" });
    await meAfterSso();
    const first = provider;
    provider = await startProvider();
    first.stop();
    provider.serve(ORIGIN);
    set(provider.env);
    provider.accounts.ana = { email: "other@example.com", email_verified: true };
    expect(await problemOf("ana")).toBe("uninvited");
  });

  test("a listed domain admits viewers, and no domain that only resembles it", async () => {
    set({ SLUICE_OIDC_ALLOWED_DOMAINS: " @Example.com, example.org," });
    expect((await meAfterSso()).role).toBe("viewer");
    for (const email of ["a@notexample.com", "a@example.com.test", "a@sub.example.com", "example.com@x.test"]) {
      provider.accounts.other = { email, email_verified: true };
      expect(await problemOf("other"), email).toBe("uninvited");
    }
  });

  test("with domains and groups a person needs both, at every sign-in, unless they were invited", async () => {
    set({ SLUICE_OIDC_ALLOWED_DOMAINS: "example.com", SLUICE_OIDC_ALLOWED_GROUPS: "data people" });
    provider.accounts.guest = { email: "guest@x.test", email_verified: true, groups: ["data people"] };
    expect([await problemOf("ana"), await problemOf("guest")]).toEqual(["uninvited", "uninvited"]);
    provider.accounts.ana = { ...ANA, groups: "data people" };
    await invite({ email: "guest@x.test" });
    expect([await problemOf("ana"), await problemOf("guest")]).toEqual([undefined, undefined]);
    provider.accounts.ana = ANA;
    expect([await problemOf("ana"), await problemOf("guest")]).toEqual(["outside", undefined]);
  });

  test("a removed user stays out, under a new email or subject too, until they are invited again", async () => {
    set({ SLUICE_OIDC_ALLOWED_DOMAINS: "example.com" });
    const session = await sso();
    await remove("ana@example.com");
    expect((await call("GET", "me", undefined, session)).status).toBe(401);
    Object.assign(provider.accounts, { ana: { ...ANA, email: "renamed@example.com" }, anew: ANA });
    expect([await problemOf("ana"), await problemOf("anew")]).toEqual(["removed", "removed"]);
    provider.accounts.ana = ANA;
    await invite();
    expect(await problemOf("ana")).toBeUndefined();
    await remove("ana@example.com");
    expect(await problemOf("ana")).toBe("removed");
  });

  test("the session lasts a day", async () => {
    await invite();
    const session = await sso();
    for (const [hours, status] of [
      [23, 200],
      [2, 401],
    ]) {
      vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + hours * HOUR });
      expect((await call("GET", "me", undefined, session)).status).toBe(status);
    }
  });
});

describe("groups", () => {
  const meWith = (groups) => {
    provider.accounts.ana = { ...ANA, groups };
    return meAfterSso();
  };

  test("set the role and the mapped teams at each sign-in, and leave other teams alone", async () => {
    set({ SLUICE_OIDC_ROLES: "leads=admin, eng = Editor", SLUICE_OIDC_TEAMS: "eng=Sales,cn=fin=finance" });
    await addUser("admin");
    for (const name of ["sales", "ops"]) await ok("POST", "teams", { name });
    await invite({ teams: ["ops"] });
    expect(await meWith(["eng", "leads", "cn=fin"])).toMatchObject({
      role: "admin",
      teams: ["finance", "ops", "sales"],
    });
    expect(await meWith(["eng"])).toMatchObject({ role: "editor", teams: ["ops", "sales"] });
    expect(await meWith(undefined)).toMatchObject({ role: "viewer", teams: ["ops"] });
    expect((await get("audit?search=user.role")).items[0]).toMatchObject({
      actor: "single sign-on",
      detail: "editor to viewer",
    });
  });

  test("admit nobody by being mapped, and never demote the last admin", async () => {
    set({ SLUICE_OIDC_ROLES: "leads=admin" });
    provider.accounts.ana = { ...ANA, groups: ["leads"] };
    expect(await problemOf("ana")).toBe("uninvited");
    const setup = await issueSetupLink(ORIGIN);
    await invite();
    expect((await meWith(["leads"])).role).toBe("admin");
    expect((await accept(setup, { email: "late@example.com" })).status).toBe(404);
    expect((await meWith([])).role).toBe("admin");
  });

  test("are read from the ID token under another name, from a provider that takes only Basic", async () => {
    provider.serve(ORIGIN, {
      claims: { openid: ["sub", "email", "xms_edov", "roles"], email: [], profile: [] },
      clientAuthMethods: ["client_secret_basic"],
      features: { devInteractions: { enabled: false }, userinfo: { enabled: false } },
    });
    set({ SLUICE_OIDC_GROUPS_CLAIM: "roles", SLUICE_OIDC_ALLOWED_GROUPS: "eng", SLUICE_OIDC_ROLES: "eng=editor" });
    provider.accounts.ana = { email: ANA.email, xms_edov: true, roles: ["eng"] };
    expect(await meAfterSso()).toMatchObject({ name: "ana@example.com", role: "editor" });
  });
});

describe("an attempt", () => {
  beforeEach(async () => void (await invite()));

  test("returns to the page that was wanted, and never to another site", async () => {
    const landing = async (next) => (await sso("ana", `?${new URLSearchParams({ next })}`)).location;
    expect(await landing("/datasets/a%2Fb?tab=runs&q=é")).toBe("/datasets/a%2Fb?tab=runs&q=%C3%A9");
    for (const next of ["//x.test", "https://x.test", "/\\x.test", `/${"long".repeat(2000)}`])
      expect(await landing(next)).toBe("/");
    expect((await sso("", "?next=/incidents")).location).toBe("/sign-in?problem=denied&next=%2Fincidents");
  });

  test("finishes once, only in the browser that began it, and beside another tab's", async () => {
    const [mine, other] = [await begin(), await begin()];
    const callback = await visitProvider(mine.address, "ana");
    expect((await finish(callback, [])).problem).toBe("expired");
    expect((await finish(callback, other.cookies)).problem).toBe("expired");
    expect((await finish(callback, [...other.cookies, ...mine.cookies])).problem).toBeUndefined();
    expect((await finish(callback, mine.cookies)).problem).toBe("expired");
  });

  test("fails with another attempt's code, or another nonce", async () => {
    const [mine, other] = [await begin(), await begin()];
    const swapped = await visitProvider(other.address, "ana");
    swapped.searchParams.set("state", mine.address.searchParams.get("state"));
    expect((await finish(swapped, mine.cookies)).problem).toBe("expired");
    mine.address.searchParams.set("nonce", "another");
    expect((await finish(await visitProvider(mine.address, "ana"), mine.cookies)).problem).toBe("failed");
  });

  test("says when the provider is down, and works once it is up", async () => {
    provider.goDown();
    expect((await begin()).address.search).toBe("?problem=unreachable");
    provider.serve(ORIGIN);
    const { address, cookies } = await begin();
    const callback = await visitProvider(address, "ana");
    provider.goDown();
    expect((await finish(callback, cookies)).problem).toBe("unreachable");
    provider.serve(ORIGIN);
    expect(await problemOf("ana")).toBeUndefined();
  });

  test("says when the client's secret is wrong, or single sign-on is off", async () => {
    set({ SLUICE_OIDC_CLIENT_SECRET: "wrong" });
    expect(await problemOf("ana")).toBe("failed");
    vi.unstubAllEnvs();
    expect((await begin()).address.search).toBe("?problem=off");
  });
});

describe("with passwords off", () => {
  test("no password signs in, joins or changes, and only an admin gets a reset link", async () => {
    const viewer = await addUser("viewer");
    const { link: earlier } = await ok("POST", "password-resets", { email: viewer.email });
    set({ SLUICE_PASSWORDS: "off" });
    const refused = [
      await signIn(viewer.email),
      await accept((await invite()).link),
      await accept(earlier),
      await call("POST", "me/password", { current: PASSWORD, password: PASSWORD }, viewer),
      await call("POST", "password-resets", { email: viewer.email }),
    ];
    expect(refused.map(({ body }) => body.error?.message)).toEqual(
      Array(5).fill("Passwords are turned off. Use single sign-on."),
    );
    expect(await problemOf("ana")).toBeUndefined();
  });

  test("the setup link and an admin's reset link sign in while the provider is down", async () => {
    set({ SLUICE_PASSWORDS: "off" });
    provider.goDown();
    const fields = { email: ANA.email, password: undefined };
    expect((await get("me", sessionFrom(await accept(await issueSetupLink(ORIGIN), fields)))).role).toBe("admin");
    const { link } = await ok("POST", "password-resets", { email: ANA.email });
    expect((await get("me", sessionFrom(await accept(link, fields)))).role).toBe("admin");
  });
});

test.each([
  [{ SLUICE_OIDC_CLIENT_SECRET: " " }, "needs SLUICE_OIDC_CLIENT_SECRET too"],
  [{ SLUICE_OIDC_ISSUER: "http://login.example.com" }, "must be an https address"],
  [{ SLUICE_OIDC_ISSUER: "https://example.com/.well-known/openid-configuration" }, "must end before /.well-known/"],
  [{ SLUICE_OIDC_ALLOWED_DOMAINS: "a.test b.test" }, 'with commas between, not "a.test b.test"'],
  [{ SLUICE_OIDC_ROLES: "eng=owner" }, 'names the role "owner"'],
  [{ SLUICE_OIDC_TEAMS: "eng" }, 'takes group=team pairs, and "eng" is not one'],
  [{ SLUICE_PASSWORDS: "no" }, "must be on or off"],
  [
    { SLUICE_PASSWORDS: "off", SLUICE_OIDC_ISSUER: "", SLUICE_OIDC_CLIENT_ID: "", SLUICE_OIDC_CLIENT_SECRET: "" },
    "leaves no way to sign in",
  ],
  [{ SLUICE_PROXIES: "10.0.0.1" }, "SLUICE_PROXIES must be the number"],
  [{ SLUICE_ALLOWED_HOSTS: "https://a.test" }, "SLUICE_ALLOWED_HOSTS takes names"],
])("the server does not start with %o", (settings, message) => {
  set(settings);
  expect(() => checkSettings(readSettings(), "127.0.0.1")).toThrow(message);
});
