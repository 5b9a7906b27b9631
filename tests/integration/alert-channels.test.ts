import { readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { MINUTE } from "@/lib/model/time";
import { log } from "@/lib/platform/log";
import { db, store } from "@/lib/platform/store/current";
import { deliverDue } from "@/lib/services/alerts/outbox/deliver";
import { addToken } from "../support/access";
import { alertOf, aMailbox, aReceiver, passTime, queue } from "../support/alerts";
import { call, get, ok } from "../support/api";
import { makeCertificate } from "../support/certificate";
import { addChannel, ROUTING_KEY } from "../support/receivers";
import { withEmptyStore } from "../support/store";

withEmptyStore();
afterEach(() => {
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
});

const tryChannel = ({ id }) => ok("POST", `channels/${id}/test`);

async function refusal(method, path, body) {
  const { status, body: answer } = await call(method, path, body);
  expect(status).toBeGreaterThanOrEqual(400);
  return answer.error.message;
}

test("each channel's test reaches its receiver, and PagerDuty's resolves itself", async () => {
  const [mailbox, receiver] = [await aMailbox(), await aReceiver()];
  for (const type of ["email", "slack", "teams", "pagerduty", "webhook"]) {
    const channel = await addChannel(ok, "sales", type, type === "email" ? mailbox : receiver);
    expect(await tryChannel(channel)).toEqual({ sent: true, error: null });
  }
  expect(mailbox.mails).toMatchObject([{ subject: "[Sluice] Test of the alerts for sales" }]);
  expect(receiver.requests).toMatchObject([
    { path: "/sales/slack", body: { text: "Test of the alerts for sales" } },
    { path: "/sales/teams", body: { type: "message" } },
    { body: { event_action: "trigger", routing_key: ROUTING_KEY, payload: { severity: "info" } } },
    { body: { event_action: "resolve", dedup_key: receiver.requests[2].body.dedup_key } },
    { body: { type: "sluice.test" } },
  ]);
});

test("an incident's mails share a thread, link to the public address, and keep users' text as text", async () => {
  vi.stubEnv("SLUICE_PUBLIC_URL", "https://sluice.example.com");
  const mailbox = await aMailbox();
  await addChannel(ok, "sales", "email", mailbox);
  const words = {
    title: "größe\r\nBcc: spy@example.com =?utf-8?q?=0AX?= failed",
    firstStep: '<a href="https://example.com">Call</a> the supplier\r\n.\r\nQUIT',
    dashboards: ["Revenue <img src=x>"],
  };
  await queue(
    alertOf("sales", "opened", 7, words),
    alertOf("sales", "acknowledged", 7),
    alertOf("sales", "resolved", 7),
  );
  await deliverDue();
  const [opened, resolved, ...others] = mailbox.mails;
  expect(others).toEqual([]);
  expect(opened.recipients).toEqual(["sales@example.com"]);
  expect(opened.headers.has("bcc")).toBe(false);
  expect(opened.subject.replaceAll("\u2060", "")).toBe("[Sluice] größe Bcc: spy@example.com =?utf-8?q?=0AX?= failed");
  expect(opened.text).toContain('First step: <a href="https://example.com">Call</a> the supplier\n.\nQUIT');
  expect(opened.html.match(/<(a|img) [^ ]*/g)).toEqual(['<a href="https://sluice.example.com/incidents/7"']);
  expect(opened.references).toMatch(/^<sluice-incident-7-/);
  expect(resolved.references).toBe(opened.references);
  expect(resolved.messageId).not.toBe(opened.messageId);
});

test("a refused address is retried alone, holds up nobody else, and gets what waited once it is corrected", async () => {
  const mailbox = await aMailbox();
  mailbox.refuse = (address) => address.startsWith("typo") && 550;
  const { id } = await addChannel(ok, "sales", "email", mailbox, { to: "jo@example.com, typo@EXAMPLE.com" });
  passTime(0);
  await queue(alertOf("sales", "opened", 1), alertOf("sales", "resolved", 1));
  await deliverDue();
  passTime(MINUTE);
  await deliverDue();
  expect((await get("alerts/status")).broken).toMatchObject([
    { error: expect.stringContaining("550 No such mailbox") },
  ]);
  await ok("PATCH", `channels/${id}`, { to: ["jo@example.com", "sam@example.com"] });
  await deliverDue();
  expect(mailbox.mails.map(({ recipients, subject }) => `${recipients} ${subject}`)).toEqual([
    "jo@example.com [Sluice] opened 1",
    "jo@example.com [Sluice] resolved 1",
    "sam@example.com [Sluice] opened 1",
    "sam@example.com [Sluice] resolved 1",
  ]);
  expect((await get("alerts/status")).broken).toEqual([]);
});

test("the manual's verification accepts a webhook, and refuses a changed, stale or otherwise signed one", async () => {
  const source = /```js\n([\s\S]*?)```/.exec(readFileSync("docs/alerts.md", "utf8"))[1];
  const file = join(process.env.SLUICE_DATA_DIR, "verify.mjs");
  writeFileSync(file, source);
  const { isFromSluice } = await import(file);
  const receiver = await aReceiver();
  const { id, signingSecret } = await addChannel(ok, "sales", "webhook", receiver);
  await queue(alertOf("sales", "opened", 1, { title: "größe 💥" }));
  await deliverDue();
  const { signingSecret: rotated } = await ok("PATCH", `channels/${id}`, { newSigningSecret: true });
  await tryChannel({ id });
  const [{ headers, text }, later] = receiver.requests;
  expect(isFromSluice(headers, text, signingSecret)).toBe(true);
  expect(isFromSluice(later.headers, later.text, rotated)).toBe(true);
  expect(isFromSluice(later.headers, later.text, signingSecret)).toBe(false);
  expect(isFromSluice(headers, `${text} `, signingSecret)).toBe(false);
  expect(isFromSluice({ ...headers, "webhook-id": "other" }, text, signingSecret)).toBe(false);
  expect(isFromSluice({}, text, signingSecret)).toBe(false);
  passTime(6 * MINUTE);
  expect(isFromSluice(headers, text, signingSecret)).toBe(false);
});

test("a redirect is not followed", async () => {
  const [first, second] = [await aReceiver(), await aReceiver()];
  first.answer = () => ({ status: 307, headers: { location: second.url } });
  expect((await tryChannel(await addChannel(ok, "sales", "slack", first))).error).toContain(
    "Redirects are not followed",
  );
  expect(second.requests).toEqual([]);
});

test("nothing is sent to an untrusted certificate, or in the clear when TLS was asked for", async () => {
  const certificate = makeCertificate(process.env.SLUICE_DATA_DIR);
  const receiver = await aReceiver(certificate);
  expect((await tryChannel(await addChannel(ok, "sales", "teams", receiver))).error).toContain("not trusted");
  expect(receiver.requests).toEqual([]);

  const channel = await addChannel(ok, "sales", "email", await aMailbox());
  for (const [options, security, reason] of [
    [certificate, "starttls", "not trusted"],
    [{ ...certificate, secure: true }, "tls", "not trusted"],
    [{ disabledCommands: ["STARTTLS"] }, "starttls", "does not offer STARTTLS"],
    [{}, "tls", "does not speak TLS"],
  ]) {
    const mailbox = await aMailbox(options);
    await ok("POST", "alerts/mail-server", { ...mailbox.settings, security, user: "sluice", password: "hunter2" });
    expect((await tryChannel(channel)).error).toContain(reason);
    expect([mailbox.logins, mailbox.mails]).toEqual([[], []]);
  }
});

test("no secret is in the store, an answer, an error, the log or the audit log", async () => {
  const logged = vi.spyOn(log, "warn").mockImplementation(() => undefined);
  const [mailbox, receiver] = [await aMailbox(), await aReceiver()];
  receiver.answer = ({ path, text }) => ({ status: 403, text: `${path} ${text}` });
  const url = `${receiver.url}/secret-path`;
  const stopped = await aReceiver();
  stopped.stop();
  const { signingSecret, ...webhook } = await addChannel(ok, "sales", "webhook", receiver, { url });
  const channels = [
    webhook,
    await addChannel(ok, "sales", "slack", receiver, { url: `${stopped.url}/secret-path` }),
    await addChannel(ok, "sales", "pagerduty", receiver),
    await addChannel(ok, "sales", "email", mailbox),
  ];
  const seen = [await ok("POST", "alerts/mail-server", { ...mailbox.settings, user: "sluice", password: "hunter2" })];
  await queue(alertOf("sales", "opened", 1));
  await deliverDue();
  for (const channel of channels) seen.push(channel, await tryChannel(channel));
  seen.push(await ok("PATCH", `channels/${webhook.id}`, { url }));
  seen.push(await refusal("PATCH", `channels/${webhook.id}`, { url: "https://me:hunter2@127.0.0.1/secret-path" }));
  for (const path of ["channels", "alerts", "alerts/status", "alerts/settings", "audit"]) seen.push(await get(path));
  for (const table of ["channel", "alertSettings", "delivery"]) seen.push(await db().prisma[table].findMany());
  const everything = JSON.stringify([seen, logged.mock.calls]);
  expect(logged).toHaveBeenCalled();
  expect(everything).toContain("refused the user name or password");
  for (const secret of ["secret-path", "hunter2", ROUTING_KEY, signingSecret]) expect(everything).not.toContain(secret);
});

test("a stored password or integration key is never sent to a new host", async () => {
  const [mailbox, other, receiver] = [await aMailbox(), await aMailbox(), await aReceiver()];
  mailbox.password = " pass word ";
  const email = await addChannel(ok, "sales", "email", mailbox);
  const settings = { ...mailbox.settings, user: "sluice" };
  await ok("POST", "alerts/mail-server", { ...settings, password: mailbox.password });
  for (const change of [{ host: "localhost" }, { port: other.settings.port }, { user: "other" }, { security: "tls" }]) {
    expect(await refusal("POST", "alerts/mail-server", { ...settings, ...change })).toContain(
      "Enter the password again",
    );
  }
  await ok("POST", "alerts/mail-server", { ...settings, from: "Sluice <alerts@example.com>" });
  expect((await tryChannel(email)).sent).toBe(true);
  expect(mailbox.logins).toEqual([{ username: "sluice", password: mailbox.password }]);

  const pager = await addChannel(ok, "sales", "pagerduty", receiver);
  expect(await refusal("PATCH", `channels/${pager.id}`, { endpoint: `${receiver.url}/other` })).toContain(
    "Enter the integration key again",
  );
  await ok("PATCH", `channels/${pager.id}`, { endpoint: pager.endpoint, name: "On call" });
  expect((await tryChannel(pager)).sent).toBe(true);
});

test("with the wrong key a channel is broken and says why, and entering its secrets again mends it", async () => {
  const receiver = await aReceiver();
  const { id } = await addChannel(ok, "sales", "webhook", receiver);
  vi.stubEnv("SLUICE_SECRET_KEY", "another-key-that-is-long-enough-to-use");
  await queue(alertOf("sales", "opened", 1));
  await deliverDue();
  expect((await get("alerts/status")).broken[0].error).toContain("key does not open the stored secret");
  await ok("PATCH", `channels/${id}`, { url: receiver.url, newSigningSecret: true });
  await deliverDue();
  expect(receiver.requests).toHaveLength(1);
});

test("the key is a private file that can move into the setting, and PostgreSQL needs the setting", async () => {
  vi.stubEnv("SLUICE_SECRET_KEY", "");
  const receiver = await aReceiver();
  const adding = await call("POST", "channels", { team: "sales", type: "slack", url: receiver.url });
  if (store().provider === "postgresql") return expect(adding.text).toContain("set SLUICE_SECRET_KEY");
  const file = join(process.env.SLUICE_DATA_DIR, "secret.key");
  expect(statSync(file).mode & 0o777).toBe(0o600);
  const key = readFileSync(file, "utf8");
  rmSync(file);
  expect((await tryChannel(adding.body)).error).toContain("secret.key");
  vi.stubEnv("SLUICE_SECRET_KEY", key);
  expect((await tryChannel(adding.body)).sent).toBe(true);
});

test("addresses are taken as people paste them, and bad input names its cause", async () => {
  expect(await refusal("POST", "channels", { team: "sales", type: "email", to: "a@example.com" })).toContain(
    "mail server",
  );
  const mailbox = await aMailbox();
  const { url } = await aReceiver();
  const to = '"Doe, Jo" <jo@example.com>; Sam Lee <sam@example.com>,\r\n mailto:ops@example.com jo@example.com;';
  const { to: read } = await addChannel(ok, "sales", "email", mailbox, { to });
  expect(read).toEqual(["jo@example.com", "sam@example.com", "ops@example.com"]);
  for (const [fields, cause] of [
    [{ type: "email", to: "jo@example.com\r\nBcc: x" }, '"Bcc:" is not an address'],
    [{ type: "email", to: [] }, "to: is empty"],
    [{ type: "slack" }, "url: is required for Slack channels"],
    [{ type: "slack", url: "hooks.example.com/x" }, "starts with https://"],
    [{ type: "slack", url: "http://hooks.example.com/x" }, "needs an https:// URL"],
    [{ type: "webhook", url: "file:///etc/passwd" }, "starts with https://"],
    [{ type: "teams", url, to: "jo@example.com" }, "to: is not a setting of Teams channels"],
    [{ type: "pagerduty", routingKey: "short", endpoint: url }, "32 characters"],
  ]) {
    expect(await refusal("POST", "channels", { team: "sales", ...fields })).toContain(cause);
  }
  const server = (fields) => refusal("POST", "alerts/mail-server", { ...mailbox.settings, ...fields });
  expect(await server({ port: 465, security: "starttls" })).toContain("Port 465 expects TLS");
  expect(await server({ host: "smtp.example.com:587" })).toContain("no scheme or port");
  expect(await server({ host: "smtp.example.com", user: "a", password: "b" })).toContain("plain text");
  expect(await refusal("PATCH", "alerts/settings", { fallbackTeam: "finance" })).toContain("finance has no channel");
  expect(await refusal("PATCH", "alerts/settings", { digestZone: "Mars" })).toContain("time zone");
  expect(await refusal("DELETE", "alerts/mail-server", {})).toContain("Email channels use");
});

test("only admins set or see destinations, and anyone sees that a channel is broken", async () => {
  const receiver = await aReceiver();
  receiver.answer = () => ({ status: 400 });
  const { id } = await addChannel(ok, "sales", "pagerduty", receiver);
  await queue(alertOf("sales", "opened", 1));
  await deliverDue();
  for (const who of [await addToken("steward"), await addToken("admin", { environment: "production" })]) {
    expect((await call("GET", "channels", undefined, who)).status).toBe(403);
    expect((await call("PATCH", `channels/${id}`, { team: "mine" }, who)).status).toBe(403);
    expect((await call("POST", `channels/${id}/test`, {}, who)).status).toBe(403);
    const { broken } = await get("alerts/status", who);
    expect(broken).toMatchObject([{ name: "PagerDuty" }]);
    expect(broken[0]).not.toHaveProperty("endpoint");
  }
});
