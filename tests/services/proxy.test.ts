// A browser and the CLI, through nginx with the configuration that docs/proxy.md prints. Tests run in order.
import { readFileSync, writeFileSync } from "node:fs";
import { request as overHttp } from "node:http";
import { request as overHttps } from "node:https";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { chromium } from "@playwright/test";
import { afterAll, beforeAll, expect, test } from "vitest";
import { LIMITS } from "@/lib/model/limits";
import { obtainChromium } from "@/scripts/chromium";
import { startNginx } from "@/scripts/nginx";
import { freePort } from "@/scripts/service";
import { makeCertificate } from "../support/certificate";
import { example } from "../support/manual";
import { startProvider } from "../support/oidc";
import { addChannel, startReceiver } from "../support/receivers";
import { ADMIN_TOKEN, apiOf, removeFolder, runSluice, startServer, temporaryFolder } from "../support/server";

const HOST = "sluice.example.com";
const ORIGIN = `https://${HOST}`;
const ADMIN = { email: "admin@example.com", password: "a long test password" };
const BEARER = { authorization: `Bearer ${ADMIN_TOKEN}` };

const folder = temporaryFolder();
const ports = {};
let [api, ca, provider, receiver, server, nginx, browser, page] = [];

/** Changes only addresses and paths, each of which must be there to change. */
function documentedSite() {
  const changes = {
    "127.0.0.1:3000": `127.0.0.1:${ports.sluice}`,
    "listen 80;": `listen 127.0.0.1:${ports.http};`,
    "listen 443": `listen 127.0.0.1:${ports.https}`,
    "/etc/ssl/sluice": folder,
    "/var/log/nginx": folder,
  };
  return Object.entries(changes).reduce(
    (site, [printed, here]) => {
      expect(site).toContain(printed);
      return site.replaceAll(printed, here);
    },
    example("nginx", "proxy_pass"),
  );
}

/** Not `fetch`, which can choose neither its own address nor the Host header. */
function send(path, { body = undefined, headers = {}, from = "127.0.0.1", isPlain = false } = {}) {
  const address = {
    host: "127.0.0.1",
    port: isPlain ? ports.http : ports.https,
    localAddress: from,
    servername: "",
    ca,
    // nginx closes a connection whose body was refused unread, so none is used twice.
    agent: false,
  };
  const options = { ...address, path, method: body ? "POST" : "GET", headers: { host: HOST, ...headers } };
  return new Promise((resolve, reject) => {
    (isPlain ? overHttp : overHttps)(options, async (answer) =>
      resolve({ status: answer.statusCode, headers: answer.headers, text: await text(answer) }),
    )
      .on("error", reject)
      .end(body);
  });
}

async function openPage(address) {
  const opened = await browser.newPage({ ignoreHTTPSErrors: true });
  opened.setDefaultTimeout(30_000);
  await opened.goto(address);
  return opened;
}

const press = (on, name) => on.getByRole("button", { name, exact: true }).click();

beforeAll(async () => {
  ca = makeCertificate(folder).cert;
  [provider, receiver] = await Promise.all([startProvider(), startReceiver()]);
  provider.serve(ORIGIN);
  ports.sluice = await freePort();
  const env = { SLUICE_PUBLIC_URL: ORIGIN, ...provider.env };
  server = await startServer({ args: ["--port", `${ports.sluice}`], env });
  // The server's own `api` would call the public address.
  api = apiOf(`http://127.0.0.1:${ports.sluice}`);
  Object.assign(ports, { http: await freePort(), https: await freePort() });
  nginx = startNginx(documentedSite(), folder);
  await nginx.until(() => send("/", { isPlain: true }).then(Boolean, () => false));
  // The browser can reach nothing but loopback.
  const names = `MAP ${HOST}:443 127.0.0.1:${ports.https}, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1`;
  const args = [`--host-resolver-rules=${names}`, "--no-proxy-server"];
  browser = await chromium.launch({ executablePath: obtainChromium(), args });
});

afterAll(async () => {
  await browser?.close();
  for (const started of [nginx, server, provider, receiver]) await started?.stop();
  removeFolder(folder);
});

test("plain HTTP leads to https, and the browser is told to stay there", async () => {
  expect((await send("/incidents?a=b", { isPlain: true })).headers.location).toBe(`${ORIGIN}/incidents?a=b`);
  expect(await send("/incidents")).toMatchObject({
    status: 307,
    headers: { location: "/sign-in?next=%2Fincidents", "strict-transport-security": "max-age=31536000" },
  });
});

test("the printed link makes the admin, and stays out of the proxy's log", async () => {
  const setup = await openPage(server.setupLink);
  await setup.getByLabel("Name").fill("Test Admin");
  await setup.getByLabel("Email").fill(ADMIN.email);
  await setup.getByLabel("Password").fill(ADMIN.password);
  await press(setup, "Create admin");
  await setup.waitForURL(`${ORIGIN}/`);
  await setup.close();
  const log = readFileSync(join(folder, "sluice.log"), "utf8");
  expect(log).toContain("GET /setup 200");
  expect(log).not.toContain(new URL(server.setupLink).searchParams.get("token"));
});

test("a password signs in with a secure cookie, and a page's form changes something", async () => {
  page = await openPage(`${ORIGIN}/settings/teams`);
  await page.getByLabel("Email").fill(ADMIN.email);
  await page.getByLabel("Password").fill(ADMIN.password);
  await press(page, "Sign in");
  await page.waitForURL(`${ORIGIN}/settings/teams`);
  expect(await page.context().cookies()).toMatchObject([
    { name: "sluice_session", domain: HOST, secure: true, httpOnly: true, sameSite: "Lax" },
  ]);
  await press(page, "New team");
  await page.getByRole("dialog").getByLabel("Name").fill("sales");
  await page.keyboard.press("Enter");
  await page.getByRole("row", { name: /sales/ }).waitFor();
  expect((await api.get("teams")).items).toMatchObject([{ name: "sales" }]);
});

/** Over nginx's own limit of 1 MiB. */
function saveRuns(dataset, status) {
  const run = { dataset, owner: "sales", id: "1", at: new Date().toISOString(), checks: [{ name: "has_id", status }] };
  const file = join(folder, `${status}.json`);
  writeFileSync(file, JSON.stringify({ runs: [run] }).padEnd(1_500_000));
  return file;
}

test("a file is uploaded from the page", async () => {
  await addChannel(api.ok, "sales", "webhook", receiver);
  await page.goto(`${ORIGIN}/import`, { waitUntil: "networkidle" });
  await page.getByLabel("Files to import").setInputFiles(saveRuns("shop.orders", "fail"));
  await page.getByRole("listitem", { name: "fail.json" }).getByText("1 added").first().waitFor();
  expect((await api.get("datasets/shop.orders")).health).toBe("unhealthy");
});

test("the CLI uploads through it, and a slash in a dataset's name survives", async () => {
  const name = "s3://landing/orders";
  const env = {
    SLUICE_URL: `https://127.0.0.1:${ports.https}`,
    SLUICE_TOKEN: ADMIN_TOKEN,
    NODE_EXTRA_CA_CERTS: join(folder, "cert.pem"),
  };
  expect(await runSluice(["import", saveRuns(name, "pass")], { env })).toMatchObject({ code: 0 });
  const { text } = await send(`/api/v1/datasets/${encodeURIComponent(name)}`, { headers: BEARER });
  expect(JSON.parse(text)).toMatchObject({ name, health: "healthy" });
});

test("a large body that is refused gets Sluice's reason, and not the proxy's error", async () => {
  const body = " ".repeat(8 * LIMITS.formBytes);
  expect(await send("/api/v1/teams", { body, headers: BEARER })).toMatchObject({
    status: 413,
    text: expect.stringContaining("1 MiB"),
  });
  expect((await send("/api/v1/imports?name=a", { body })).status).toBe(401);
});

test("wrong passwords count against the client's own address, whatever it claims", async () => {
  const signIn = async (from, password, claimed) => {
    const headers = { "x-forwarded-for": claimed, "x-sluice-client": claimed };
    return (await send("/api/v1/session", { body: JSON.stringify({ ...ADMIN, password }), from, headers })).status;
  };
  const guesses = Array.from({ length: 10 }, (_, n) => signIn("127.0.0.2", "wrong", `127.0.1.${n}`));
  expect(await Promise.all(guesses)).toEqual(Array(10).fill(401));
  expect(await signIn("127.0.0.2", ADMIN.password, "127.0.0.3")).toBe(429);
  expect(await signIn("127.0.0.3", ADMIN.password, "127.0.0.2")).toBe(200);
});

test("the link of `sluice reset-password` has the public address", async () => {
  expect((await server.sluice(["reset-password", ADMIN.email])).stdout).toContain(`${ORIGIN}/invite?token=`);
});

test("single sign-on refuses a stranger, then lets an invited person through to a long address", async () => {
  provider.accounts.stranger = { email: "stranger@example.com", email_verified: true };
  provider.accounts.ana = { email: "ana@example.com", email_verified: true };
  await api.ok("POST", "invitations", { email: "ana@example.com" });
  // Each of these is escaped twice in the attempt's cookie.
  const wanted = `${ORIGIN}/datasets?q=${",".repeat(600)}`;
  const visitor = await openPage(wanted);
  async function signInAs(account) {
    await visitor.getByRole("link", { name: "Use single sign-on" }).click();
    await visitor.getByLabel("Account").fill(account);
    await press(visitor, "Continue");
  }
  await signInAs("stranger");
  await visitor.getByText("You have no account here.").waitFor();
  await signInAs("ana");
  await visitor.waitForURL(wanted);
  expect(await visitor.context().cookies(`${ORIGIN}/api/v1/sso/callback`)).toMatchObject([
    { name: "sluice_session", secure: true },
  ]);
  expect(await visitor.evaluate(async () => (await (await fetch("/api/v1/me")).json()).email)).toBe("ana@example.com");
});

// Last, since an alert waits ten seconds for further failures.
test("the upload's alert links to the public address, which opens the incident", async () => {
  await expect.poll(() => receiver.requests.length, { timeout: 60_000 }).toBe(1);
  const links = receiver.requests[0].text.match(/https?:[^"]+/g);
  expect([...new Set(links.map((link) => new URL(link).origin))]).toEqual([ORIGIN]);
  await page.goto(links.find((link) => link.includes("/incidents/")));
  expect(await page.getByRole("heading", { level: 1 }).textContent()).toContain("shop.orders");
});
