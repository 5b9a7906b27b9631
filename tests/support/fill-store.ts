// Gives every table rows, through the API and the services. Nothing here connects to the hosts that it names.
import { join } from "node:path";
import { expect, vi } from "vitest";
import { stringify } from "yaml";
import { SESSION_COOKIE } from "@/lib/model/cookies";
import { NO_COUNTS } from "@/lib/model/streams/counts";
import { DAY, HOUR, isoTime } from "@/lib/model/time";
import { hashSecret } from "@/lib/platform/secrets";
import { db } from "@/lib/platform/store/current";
import { transact } from "@/lib/platform/store/transaction";
import { sampleDiffs } from "@/lib/sample/diffs";
import { admit } from "@/lib/services/access/sso/admit";
import { runMonitors } from "@/lib/services/monitors/run";
import { finishJoins } from "@/lib/services/quarantine/tables/finish";
import { applyRetention } from "@/lib/services/retention/apply";
import { nameNewTables, takeSights } from "@/lib/services/schemas/sightings";
import { addToken, addUser, signIn } from "./access";
import { call, importText, ok, sendRuns } from "./api";
import { fail, incidents, pass } from "./incidents";
import { profileOf, times } from "./profiles";
import { act, dataset, newPipeline, ORDERS, rowsOf } from "./quarantine";
import { lines, update } from "./quarantine-tables";
import { FIXTURES, readRecentFixture } from "./samples";
import { contractText } from "./streams";

/** What the tests of a kept store know of it. A kept store cannot change, so neither may these. */
export const FILLED = {
  at: Date.parse("2026-03-02T12:00:00Z"),
  key: "the-key-of-a-kept-store-and-nothing-else",
  token: "sluice_the-token-of-a-kept-store",
  session: "the-session-of-a-kept-store",
  secret: "a secret, with 'ünïcode' and a \\",
  webhook: "https://hooks.example.com/a-secret-path",
  folder: "/srv/pipelines",
};

export const keptStore = (migration) => join(FIXTURES, "stores", `${migration}.sluice`);

export const STEWARD = { token: "", headers: { cookie: `${SESSION_COOKIE}=${FILLED.session}` } };

const ago = (ms) => isoTime(FILLED.at - ms);

async function addAccess() {
  const { prisma } = db();
  await ok("POST", "teams", { name: "sales" });
  const steward = await addUser("steward", { teams: ["sales"] });
  await prisma.session.updateMany({ data: { hash: hashSecret(FILLED.session) } });
  const admin = await addUser("admin");
  await addToken("admin", { name: "kept" }, admin);
  await prisma.token.updateMany({ data: { hash: hashSecret(FILLED.token) } });
  await ok("DELETE", `users/${(await addUser("viewer")).id}`);
  await ok("POST", "invitations", { email: "editor@example.com", role: "editor", teams: [] });
  await signIn(steward.email, "not the password");
  const person = { issuer: "https://id.example.com", subject: "1", email: steward.email, groups: [] };
  await transact((tx) => admit(tx, {}, person));
  return admin;
}

async function addSecrets() {
  await ok("POST", "channels", { team: "sales", type: "webhook", url: FILLED.webhook });
  const mail = { host: "smtp.example.com", user: "sluice", password: FILLED.secret, from: "sluice@example.com" };
  await ok("POST", "alerts/mail-server", mail);
  const address = "postgresql://reader@db.example.com:5432/shop";
  await ok("POST", "connections", { name: "shop", url: address, secret: FILLED.secret });
  await db().prisma.connectionTest.create({
    data: { name: "shop", address, at: Date.now(), ok: true, sentence: "It works." },
  });
  await ok("POST", "connections", { name: "lake", url: "databricks://token:secret@lake.example.com/abc123" });
  await ok("POST", "connections/lake/pulls", { kind: "monitoring" });
}

async function addHistory() {
  const load = (days, rest = {}) => ({
    dataset: "shop.visits",
    id: `night-${days}`,
    at: ago(days * DAY),
    rows: { received: 3000, dropped: 1 },
    checks: [{ name: "has_id", action: "warn", passed: 2999, failed: 1 }],
    ...rest,
  });
  await ok("POST", "owners/rules", { schema: "shop", team: "sales" });
  await sendRuns(load(500), load(450), ...times(30, (day) => load(day + 4)));
  await sendRuns(load(3, { stopped: true, delivery: "2026-02-27" }), load(2, { rows: { received: 100, dropped: 0 } }));
  await applyRetention();
  await ok("PATCH", "calendars/sales", { timezone: "Europe/Berlin" });
  await ok("PATCH", "datasets/shop.visits/monitors", { dayOnDay: 0.5 });
  await runMonitors();
  await ok("POST", "datasets/shop.visits/monitors/completeness/expected", {});
  await ok("PATCH", "datasets/shop.visits/gate/settings", { closeOn: ["unpublished"] });
  await ok("POST", "datasets/shop.visits/gate/write-offs", { delivery: "2026-02-27", reason: "A holiday." });
  await ok("PATCH", "datasets/shop.visits/runbook", { check: "has_id", step: "Ask the web team." });
  await ok("POST", "datasets/shop.visits/checks/has_id/promotions", { action: "drop", reason: "It is always wrong." });
  await ok("POST", "marks", { dataset: "shop.visits", key: "id", value: "9007199254740993", turn: 1 });
  for (const path of ["dbt/target/manifest.json", "openlineage/events.ndjson", "lakeflow/events.ndjson"])
    await importText(path.split("/").at(-1), readRecentFixture(path));
}

async function addQuarantine() {
  const pipeline = newPipeline({}, { allowed: false });
  await pipeline.load("a", [
    "1,10.00,EUR,a@example.com",
    "2,20.00,eur,b@example.com",
    "9007199254740993,30.00,usd,none",
  ]);
  const [first] = await rowsOf();
  await act("repair", { filter: { ids: [first.id] }, set: { currency: "EUR" } });
  await act("release", { filter: { ids: [first.id] } });
  await pipeline.pull();
  await act("reveal", { columns: ["email"], reason: "A ticket." }, STEWARD);
  await db().prisma.contractFile.updateMany({ data: { path: `${FILLED.folder}/orders.yml` } });
  const profile = profileOf({ amount: times(20, (row) => row * 1.5) });
  await ok("POST", "profiles", { dataset, id: "p1", at: ago(0), ...profile });
  await ok("POST", "diffs", { ...sampleDiffs(Date.now())[1], dataset });

  const events = update(ago(DAY), 900).map((event) =>
    JSON.parse(JSON.stringify(event).replace(dataset, "shop.refunds")),
  );
  await importText("log.jsonl", lines(events));
  const row = { id: 1, failure_reasons: ["has_email"], quarantined_at: ago(DAY - 60_000) };
  await ok("POST", "imports?dataset=shop.refunds", lines([row]));
  await finishJoins();
}

async function addStream() {
  const { version } = await ok("POST", "contracts", { text: contractText() });
  const report = { dataset: "shop.clicks", contract: version, watcher: { id: "a", name: "a" }, topicId: "t1" };
  const extents = [{ partition: 0, first: 0, end: 0 }];
  await ok("POST", "windows", { ...report, extents });
  const counts = { ...NO_COUNTS, messages: 1000, checks: [{ name: "id_required", judged: 1000, failed: 0 }] };
  const window = {
    at: Date.now(),
    remarks: [],
    newest: null,
    quarantine: [],
    spans: [{ partition: 0, from: 0, to: 1000 }],
    counts,
  };
  await ok("POST", "windows", { ...report, extents, window });
}

async function addSchedule() {
  const token = await addToken("worker");
  const card = { name: "worker", version: "1", folders: [FILLED.folder], concurrency: 1, holding: [] };
  const poll = (wait) => ok("POST", "workers/w/poll", { ...card, wait }, token);
  await poll(0);
  const pushing = call("POST", "schedules", { file: `${FILLED.folder}/orders.yml` });
  const { requests } = await poll(5);
  const request = await db().prisma.fileRequest.findFirstOrThrow();
  await ok("POST", `workers/w/requests/${requests[0].id}`, { text: stringify(ORDERS) }, token);
  expect((await pushing).status).toBe(200);
  await ok("POST", `datasets/${dataset}/tasks`, {});
  // As a kill leaves them.
  await db().prisma.fileRequest.create({ data: request });
  await db().prisma.lease.create({ data: { name: "schema 1", holder: "gone", until: Date.now() } });
}

async function addMonitoredSchema() {
  const now = Date.now();
  const place = { environment: "production", connection: "shop", catalog: "shop", schema: "public", suffix: "" };
  const schema = await db().prisma.monitoredSchema.create({
    data: { ...place, include: "[]", exclude: "[]", countViews: false, allDueAt: now, dueAt: now + HOUR, lookMs: 12.5 },
  });
  const look = {
    schema,
    startedAt: now,
    members: new Map(),
    datasets: new Map(),
    signal: new AbortController().signal,
  };
  nameNewTables(look, ["stock"]);
  const table = { name: "stock", kind: "table", columns: [["id", "bigint"]] };
  const measure = {
    rows: 42,
    method: "catalog",
    how: "Counted.",
    at: now,
    proof: null,
    changedAt: null,
    isCommitTime: false,
  };
  await takeSights(look, new Map([["stock", { type: "seen", table, measure, commits: [] }]]));
}

async function addIncident(admin) {
  await sendRuns({ dataset: "shop.payments", id: "1", at: ago(HOUR), checks: [{ name: "unique_id", status: "pass" }] });
  await fail("shop.payments");
  await pass();
  const { id } = (await incidents()).find(({ dataset }) => dataset === "shop.payments");
  await ok("POST", `incidents/${id}/comments`, { text: "Line one\n\tline two, with 😀 and \\N" }, admin);
  await ok("POST", "datasets/shop.payments/gate/override", { hours: 4, reason: "Known." });
  await ok("POST", "silences", { dataset: "shop.refunds", hours: 4, reason: "A backfill." });
  await fail("payments");
  await ok("POST", "suggested-merges/dismiss", { from: "payments", into: "shop.payments" });
}

/** Stops the clock at `FILLED.at`. */
export async function fillStore() {
  vi.useFakeTimers({ toFake: ["Date"], now: FILLED.at });
  const admin = await addAccess();
  await addSecrets();
  await addHistory();
  await addQuarantine();
  await addStream();
  await addSchedule();
  await addMonitoredSchema();
  await addIncident(admin);
}
