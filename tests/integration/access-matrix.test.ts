// Every endpoint against every kind of caller. Who may is stated here, and not taken from the source.
// A new endpoint needs a row. Rows run in order, on one store.
// @module-tag long
import { beforeAll, expect, test } from "vitest";
import { ENDPOINTS } from "@/lib/api/endpoints/all";
import { db } from "@/lib/platform/store/current";
import { addToken, PASSWORD, tokenIn } from "../support/access";
import {
  ADMINS,
  aDiff,
  addSchema,
  aProfile,
  buildWorld,
  EDITORS,
  EVERYONE,
  INGEST,
  NOBODY,
  OWNERS,
  PRODUCTION_ADMINS,
  READERS,
  ROW_VALUE,
  runOf,
  STAGING_ADMIN,
  STAGING_INGEST,
  STEWARDS,
  unique,
  WORKER,
} from "../support/access-world";
import { call, get, hoursAgo, ok, sendRuns } from "../support/api";
import { dataset } from "../support/quarantine";

let world;
beforeAll(async () => {
  world = await buildWorld();
});

const SESSIONS = ["viewer", "editor", "steward", "owning editor", "owning steward", "admin"];
const READERS_ANYWHERE = [...READERS, STAGING_ADMIN];
const SENDERS = [...EDITORS, INGEST];
const RUNNERS = [...PRODUCTION_ADMINS, STAGING_ADMIN, WORKER];
const LINK_MAKERS = ADMINS.filter((name) => name !== "expiring admin token");
const PULLERS = STEWARDS.filter((name) => !SESSIONS.includes(name));

const REASON = { reason: "A test" };
const NO_ROWS = { filter: { reason: "has_email" } };
const idOf = (path, body) => async () => ({ id: (await ok("POST", path, await body())).id });
const kept = (name) => () => ({ id: world[name] });

async function aDataset(fields = {}) {
  const name = unique("shop.other");
  await sendRuns(runOf(name, { owner: "sales", ...fields }));
  return name;
}

async function anAlias() {
  const alias = unique("alias");
  await ok("POST", `datasets/${dataset}/aliases`, { alias });
  return { alias };
}

async function withNoProposal() {
  for (const { id, state } of (await get("promotions")).items)
    if (["proposed", "approved"].includes(state)) await ok("POST", `promotions/${id}/withdraw`);
  return { check: "has_note", action: "fail", ...REASON };
}

async function aBatch() {
  if (!world.batch) {
    const filter = { ids: [world.row] };
    await ok("POST", "quarantine/repair", { dataset, filter, set: { currency: "EUR" } });
    await ok("POST", "quarantine/release", { dataset, filter });
    world.batch = (await get(`quarantine/waiting?dataset=${dataset}`)).items[0].id;
  }
  return { id: world.batch };
}

const aCard = () => ({ worker: unique("w"), name: "w", version: "0", folders: [], concurrency: 1, holding: [] });
const aWorker = (fields) => async (who) => {
  const card = aCard();
  await call("POST", `workers/${card.worker}/poll`, card, who);
  return { worker: card.worker, ...fields };
};

async function aUser() {
  const data = { email: `${unique("user")}@example.com`, name: "Test", role: "viewer", createdAt: 0 };
  return { id: (await db().prisma.user.create({ data })).id };
}

const aPromotion = idOf(`datasets/${dataset}/checks/has_note/promotions`, withNoProposal);
const aTask = idOf(`datasets/${dataset}/tasks`, () => ({}));
const newChannel = () => ({ team: unique("team"), type: "webhook", url: `http://127.0.0.1:${world.port}` });
const newConnection = () => ({ name: unique("lake"), url: world.lake });
const newInvitation = () => ({ email: `${unique("guest")}@example.com` });
const newPull = () => ({ kind: "eventTable", source: unique("main.ops.log") });
const newRule = () => ({ schema: unique("schema"), team: "sales" });
const newTeam = () => ({ name: unique("team") });
const aLink = async () => ({ token: tokenIn((await ok("POST", "invitations", newInvitation())).link) });
const aPull = idOf("connections/lake/pulls", newPull);
const LAKE = { name: "lake" };
const LEASE = { id: "task", lease: "lease" };

/**
 * `[call, who may, input, options]`. A dataset's name and `environment: production` are filled in. An input that is a
 * function is made again for each caller who may. Its `body` is sent raw.
 * Options: `gets`, the status for those who may, where it is not 200, with words of the service's own answer;
 * `hidden`, for whom the thing does not exist; and `slow`, the only one of those who may who makes a costly call.
 */
// biome-ignore format: one row a line
const MATRIX = [
  ["GET /api/health", EVERYONE, {}, { gets: [503, "jobs"] }],
  ["GET openapi.json", EVERYONE],
  ["GET sso/start", EVERYONE, {}, { gets: [303, ""] }],
  ["GET sso/callback", EVERYONE, {}, { gets: [303, ""] }],
  ["GET invitations/preview", EVERYONE, aLink],
  ["POST invitations/accept", EVERYONE, { token: "unknown" }, { gets: [404, "This link has been used"] }],
  ["POST session", EVERYONE, { email: "viewer@example.com", password: PASSWORD }, { slow: "editor" }],

  ["GET environments", READERS_ANYWHERE],
  ["GET overview", READERS],
  ["GET overview/groups", READERS, { by: "owner" }],
  ["GET datasets", READERS],
  ["GET datasets.csv", READERS],
  ["GET drop-rates", READERS],
  ["GET lineage", READERS],
  ["GET pipelines", READERS],
  ["GET pipelines/{name}", READERS, { name: "nightly" }],
  ["GET search", READERS, { q: "orders" }],
  ["GET metrics", READERS],
  ["GET suggested-merges", READERS],
  ["GET datasets/{name}", READERS],
  ["GET datasets/{name}/impact", READERS],
  ["GET datasets/{name}/graph", READERS],
  ["GET datasets/{name}/trace", READERS, { column: "id" }],
  ["GET datasets/{name}/history", READERS],
  ["GET datasets/{name}/runs", READERS],
  ["GET datasets/{name}/runs/{id}", READERS, { id: "load" }],
  ["GET datasets/{name}/checks/{check}/results", READERS, { check: "has_id" }],
  ["GET datasets/{name}/contract", READERS],
  ["GET datasets/{name}/contracts", READERS],
  ["GET datasets/{name}/contracts/{version}", READERS, () => ({ version: world.version })],
  ["GET datasets/{name}/runbook", READERS],
  ["GET datasets/{name}/stream", READERS, {}, { gets: [404, "topic"] }],
  ["GET datasets/{name}/table", READERS, {}, { gets: [404, "monitor"] }],

  ["POST runs", SENDERS, () => ({ body: { runs: [runOf("shop.sent")] } })],
  ["POST imports", SENDERS, () => ({ name: "runs.json", dataset: undefined, body: { runs: [runOf("shop.sent")] } })],
  ["POST lineage", SENDERS, { body: { eventTime: hoursAgo(1), producer: "test", dataset: { namespace: "a", name: "b" } } }],
  ["POST contracts", SENDERS, () => ({ text: world.contract })],
  ["POST profiles", SENDERS, () => ({ body: { ...aProfile(), dataset: "shop.sent" } })],
  ["POST diffs", SENDERS, () => ({ body: { ...aDiff(), dataset: "shop.sent" } })],
  ["POST quarantine/tables", SENDERS, { body: { dataset } }],
  ["POST windows", SENDERS, { body: { dataset, contract: "0", watcher: { id: "w", name: "w" }, topicId: "t", extents: [] } }, { gets: [404, "never sent"] }],
  ["POST marks", SENDERS, { key: "k", value: "1", turn: 1, at: hoursAgo(1) }],
  ["GET marks", SENDERS, { key: "k" }],

  ["PATCH datasets/{name}", EDITORS, { description: "Orders" }],
  ["PATCH datasets/{name}/checks/{check}", EDITORS, { check: "has_id", retired: false }],
  ["PATCH datasets/{name}/runbook", EDITORS, { step: "Ask the supplier." }],
  ["POST datasets/{name}/aliases", EDITORS, () => ({ alias: unique("alias") })],
  ["DELETE datasets/{name}/aliases", OWNERS, anAlias],
  ["POST datasets/{name}/merge", EDITORS, async () => ({ name: "shop.sent", from: await aDataset({ owner: undefined }) })],
  ["POST suggested-merges/dismiss", EDITORS, { from: "shop.raw", into: dataset }],
  ["POST datasets/{name}/table/accept", EDITORS, {}, { gets: [409, "no change"] }],

  ["GET quarantine/queues", READERS],
  ["GET quarantine/queues/{dataset}", READERS],
  ["GET quarantine/ledger", READERS],
  ["GET quarantine/backlog", READERS],
  ["GET quarantine/waiting", [...READERS, INGEST]],
  ["GET quarantine", STEWARDS],
  ["POST quarantine/search", STEWARDS],
  ["POST quarantine/count", STEWARDS],
  ["POST quarantine/groups", STEWARDS],
  ["GET quarantine/rows/{id}", STEWARDS, kept("row")],
  ["POST quarantine/export", STEWARDS],
  ["POST quarantine/reveal", STEWARDS, { columns: ["email"], ...REASON }],
  ["PATCH quarantine/columns", STEWARDS, { column: "amount", masked: false }],
  ["POST quarantine/preview", STEWARDS, { ...NO_ROWS, set: { currency: "EUR" } }],
  ["POST quarantine/repair", STEWARDS, { ...NO_ROWS, set: { currency: "EUR" } }],
  ["POST quarantine/undo", STEWARDS, NO_ROWS],
  ["POST quarantine/release", STEWARDS, NO_ROWS],
  ["POST quarantine/discard", STEWARDS, { ...NO_ROWS, ...REASON }],
  ["POST quarantine/assign", STEWARDS, { filter: {}, assignee: null }],
  ["POST quarantine/comment", STEWARDS, { filter: {}, text: "Seen" }],
  ["GET quarantine/actions", STEWARDS],
  ["GET quarantine/actions/{id}", STEWARDS, async () => ({ id: (await get(`quarantine/actions?dataset=${dataset}`)).items[0].id })],
  ["GET quarantine/batches", STEWARDS],
  ["POST quarantine/batches/{id}/pull", PULLERS, async () => ({ ...(await aBatch()), ...REASON })],
  ["POST quarantine/batches/{id}/recall", STEWARDS, aBatch, { gets: [409, "cannot be recalled"] }],
  ["POST quarantine/batches/{id}/plan", PULLERS, async () => ({ ...(await aBatch()), body: {} })],
  ["POST quarantine/batches/{id}/acknowledge", PULLERS, async () => ({ ...(await aBatch()), body: {} })],

  ["GET datasets/{name}/monitors", READERS],
  ["PATCH datasets/{name}/monitors", EDITORS, { disabled: [] }],
  ["POST datasets/{name}/monitors/{monitor}/expected", EDITORS, { monitor: "freshness" }, { gets: [409, "no verdict"] }],
  ["DELETE datasets/{name}/monitors/{monitor}/expected", EDITORS, { monitor: "freshness", at: hoursAgo(1) }, { gets: [404, "Nothing is marked"] }],
  ["GET calendars", READERS_ANYWHERE],
  ["PATCH calendars/{team}", EDITORS.filter((name) => name !== "admin token for production"), { team: "sales", timezone: "UTC" }],

  ["GET datasets/{name}/profiles", READERS],
  ["GET datasets/{name}/profile", READERS],
  ["GET datasets/{name}/profile/history", READERS, { column: "currency" }],
  ["GET datasets/{name}/profile/suggestions", READERS],
  ["POST datasets/{name}/profile/accept", EDITORS, () => ({ profile: world.profile })],
  ["POST datasets/{name}/profile/baseline", EDITORS, () => ({ profile: world.profile })],
  ["DELETE datasets/{name}/profile/baseline", EDITORS],

  ["POST schedules", EDITORS, () => ({ file: world.file })],
  ["GET datasets/{name}/schedule", READERS],
  ["PATCH datasets/{name}/schedule", EDITORS, { paused: false }],
  ["POST datasets/{name}/tasks", SENDERS],
  ["GET datasets/{name}/tasks/{id}", [...READERS, INGEST], aTask],
  ["DELETE datasets/{name}/tasks/{id}", EDITORS, aTask],
  ["DELETE datasets/{name}/schedule", EDITORS, () => ok("POST", "schedules", { file: world.file }).then(() => ({}))],

  ["GET incidents", READERS],
  ["GET incidents/{id}", READERS, kept("incident")],
  ["GET incidents/{id}/choices", READERS, kept("incident")],
  ["PATCH incidents/{id}", EDITORS, () => ({ id: world.incident, assignee: null })],
  ["POST incidents/{id}/acknowledge", EDITORS, kept("incident")],
  ["POST incidents/{id}/comments", EDITORS, () => ({ id: world.incident, text: "Seen" })],
  ["POST incidents/{id}/follow-up", EDITORS, () => ({ id: world.incident, ...REASON })],
  ["GET silences", READERS],
  ["POST silences", EDITORS, { dataset, hours: 1, ...REASON }],
  ["DELETE silences/{id}", EDITORS, idOf("silences", () => ({ dataset, hours: 1, ...REASON }))],

  ["GET channels", ADMINS],
  ["POST channels", ADMINS, newChannel],
  ["PATCH channels/{id}", ADMINS, () => ({ id: world.channel, name: "Hook" })],
  ["POST channels/{id}/test", ADMINS, kept("channel")],
  ["POST channels/{id}/retry", ADMINS, kept("channel")],
  ["DELETE channels/{id}", ADMINS, idOf("channels", newChannel)],
  ["GET alerts", ADMINS],
  ["GET alerts/status", READERS],
  ["DELETE alerts/deliveries/{id}", ADMINS, { id: 999 }, { gets: [404, "999"] }],
  ["GET alerts/settings", ADMINS],
  ["PATCH alerts/settings", ADMINS, { digestTime: "08:00" }],
  ["POST alerts/mail-server", ADMINS, () => ({ host: "127.0.0.1", port: world.port, security: "none", from: "a@example.com" })],
  ["DELETE alerts/mail-server", ADMINS],
  ["GET owners", READERS],
  ["POST owners/rules", ADMINS, newRule],
  ["DELETE owners/rules/{id}", ADMINS, idOf("owners/rules", newRule)],

  ["GET datasets/{name}/gate", [...READERS, INGEST]],
  ["POST datasets/{name}/gate/override", OWNERS, { hours: 1, ...REASON }],
  ["DELETE datasets/{name}/gate/override", OWNERS],
  ["GET datasets/{name}/gate/settings", READERS],
  ["PATCH datasets/{name}/gate/settings", OWNERS, { closeOn: null }],
  ["POST datasets/{name}/gate/write-offs", OWNERS, { delivery: "monday", ...REASON }, { gets: [404, "monday"] }],

  ["GET datasets/{name}/checks/{check}/forecast", READERS, { check: "has_note" }],
  ["POST datasets/{name}/checks/{check}/promotions", READERS, withNoProposal],
  ["GET promotions", READERS],
  ["GET promotions/{id}", READERS, async () => ({ id: (await get("promotions")).items[0].id })],
  ["POST promotions/{id}/approve", OWNERS, aPromotion],
  ["POST promotions/{id}/reject", OWNERS, aPromotion],
  ["POST promotions/{id}/withdraw", OWNERS, aPromotion],
  ["GET datasets/{name}/approved-contract", READERS, {}, { gets: [404, "approved"] }],
  ["GET datasets/{name}/approved-contract.diff", READERS, {}, { gets: [404, "approved"] }],

  ["GET connections", ADMINS],
  ["POST connections", ADMINS, newConnection],
  ["POST connections/test", ADMINS, () => ({ url: world.database })],
  ["GET connections/{name}", ADMINS, LAKE],
  ["PATCH connections/{name}", ADMINS, { ...LAKE, secret: "another" }],
  ["POST connections/{name}/test", ADMINS, async () => ({ name: (await ok("POST", "connections", { name: unique("db"), url: world.database })).name })],
  ["GET connections/{name}/sealed", [...SENDERS, WORKER, STAGING_ADMIN, STAGING_INGEST], LAKE],
  ["DELETE connections/{name}", ADMINS, async () => ({ name: (await ok("POST", "connections", newConnection())).name })],
  ["GET connections/{name}/schemas", ADMINS, { name: "none" }, { gets: [404, "none"] }],
  ["GET connections/{name}/pulls", ADMINS, LAKE],
  ["POST connections/{name}/pulls", ADMINS, () => ({ ...LAKE, ...newPull() })],
  ["GET pulls/failing", READERS],
  ["PATCH pulls/{id}", ADMINS, async () => ({ ...(await aPull()), paused: true })],
  ["POST pulls/{id}/run", ADMINS, aPull],
  ["DELETE pulls/{id}", ADMINS, aPull],

  ["GET schemas", READERS],
  ["POST schemas", ADMINS, { connection: "none", schema: "public" }, { gets: [404, "none"] }],
  ["GET schemas/{id}", READERS, kept("schema")],
  ["GET schemas/{id}/tables", READERS, kept("schema")],
  ["PATCH schemas/{id}", EDITORS, () => ({ id: world.schema, paused: false })],
  ["PATCH schemas/{id}", ADMINS, () => ({ id: world.schema, countViews: true })],
  ["POST schemas/{id}/look", EDITORS, kept("schema")],
  ["DELETE schemas/{id}", ADMINS, async () => ({ id: (await addSchema()).id })],

  ["GET diffs", READERS],
  ["GET diffs/{id}", READERS, kept("diff"), { hidden: [STAGING_ADMIN] }],
  ["GET diffs/{id}/report.md", READERS, kept("diff"), { hidden: [STAGING_ADMIN] }],
  ["GET datasets/{name}/diff-terms", READERS],
  ["DELETE diffs/{id}", OWNERS, idOf("diffs", aDiff), { hidden: [STAGING_ADMIN] }],

  ["GET workers", ADMINS],
  ["POST workers/{worker}/poll", RUNNERS, aCard],
  ["GET workers/{worker}/files", RUNNERS, aWorker()],
  ["POST workers/{worker}/files", RUNNERS, aWorker({ datasetId: 1, file: "/a.yml" })],
  ["POST workers/{worker}/requests/{id}", RUNNERS, aWorker({ id: "a", text: "a" })],
  ["DELETE workers/{worker}", RUNNERS, aWorker()],
  ["POST tasks/{id}/notes", RUNNERS, { ...LEASE, body: { type: "heartbeat" } }, { gets: [409, "no longer"] }],
  ["POST tasks/{id}/end", RUNNERS, { ...LEASE, type: "finished" }],

  ["GET me", READERS_ANYWHERE],
  ["PATCH me", SESSIONS, { name: "Renamed" }],
  ["POST me/password", SESSIONS, { current: PASSWORD, password: PASSWORD }, { slow: "viewer" }],
  ["GET users", ADMINS],
  ["PATCH users/{id}", ADMINS, async () => ({ ...(await aUser()), role: "admin" })],
  ["DELETE users/{id}", ADMINS, aUser],
  ["POST password-resets", LINK_MAKERS, { email: "viewer@example.com" }],
  ["GET invitations", ADMINS],
  ["POST invitations", LINK_MAKERS, newInvitation],
  ["DELETE invitations/{id}", ADMINS, idOf("invitations", newInvitation)],
  ["GET teams", ADMINS],
  ["POST teams", ADMINS, newTeam],
  ["PATCH teams/{id}", ADMINS, async () => ({ id: (await ok("POST", "teams", newTeam())).id, ...newTeam() })],
  ["DELETE teams/{id}", ADMINS, idOf("teams", newTeam)],
  ["GET tokens", READERS_ANYWHERE],
  ["POST tokens", READERS, { name: "a", role: "viewer" }],
  ["POST tokens", EDITORS, { name: "a", role: "ingest" }],
  ["POST tokens", PRODUCTION_ADMINS, { name: "a", role: "admin" }],
  ["POST tokens", PRODUCTION_ADMINS, { name: "a", role: "worker" }],
  ["DELETE tokens/{id}", PRODUCTION_ADMINS, async () => ({ id: (await addToken("viewer", { environment: "production" })).id }), { hidden: READERS_ANYWHERE }],
  ["GET audit", ADMINS],
  ["POST backups", ADMINS, {}, { slow: "admin" }],

  ["DELETE sample", EDITORS],
  ["POST sample", EDITORS, {}, { slow: "editor" }],
  ["DELETE session", EVERYONE],
];

const nameOf = ({ method, path }) => `${method} ${path.replace("/api/v1/", "")}`;

function send(endpoint, { body, ...given }, who) {
  const { method, path, rawBody, input } = endpoint;
  const usual = { environment: "production", name: path.includes("datasets/{name}") ? dataset : undefined };
  if (input.shape.dataset?.safeParse(undefined).success === false) usual.dataset = dataset;
  const fields = Object.entries({ ...usual, ...given }).filter(
    ([key, value]) => key in input.shape && value !== undefined,
  );
  const url = path.replace(/\{(\w+)\}/g, (_whole, key) => encodeURIComponent(Object.fromEntries(fields)[key]));
  if (method !== "GET" && !rawBody) return call(method, url, Object.fromEntries(fields), who);
  return call(method, `${url}?${new URLSearchParams(fields)}`, body, who);
}

const lastWrite = async () => (await db().prisma.revision.findFirst()).data;
/** By the audit log, since a read may write: it catches up on background work. */
const countActs = () => db().prisma.auditEntry.count();

test("every endpoint has a row", () => {
  expect([...new Set(MATRIX.map(([name]) => name))].sort()).toEqual(ENDPOINTS.map(nameOf).sort());
});

test.each(MATRIX.map(([name, ...rest]) => [name, rest]))("%s", async (name, [allowed, input = {}, options = {}]) => {
  const { gets: [status, words] = [200, ""], hidden = [], slow } = options;
  const endpoint = ENDPOINTS.find((each) => nameOf(each) === name);
  const inputFor = (who) => (typeof input === "function" ? input(who) : input);
  const [answers, expected] = [{}, {}];

  const shared = await inputFor();
  const before = await lastWrite();
  for (const caller of EVERYONE.filter((each) => !allowed.includes(each))) {
    const answer = await send(endpoint, shared, world.callers[caller]);
    expected[caller] = NOBODY.includes(caller) ? 401 : hidden.includes(caller) ? 404 : 403;
    answers[caller] =
      answer.status === expected[caller] ? answer.status : `${answer.status} ${answer.text.slice(0, 200)}`;
  }
  if (endpoint.method !== "GET") {
    const { headers } = world.callers.admin;
    const forged = await send(endpoint, shared, { token: "", headers: { ...headers, "sec-fetch-site": "cross-site" } });
    expect(forged.body.error?.message).toBe("Requests from other sites are refused.");
  }
  expect(answers).toEqual(expected);
  expect(await lastWrite(), "a refused call wrote something").toBe(before);

  for (const caller of slow ? [slow] : allowed) {
    const who = world.callers[caller];
    const given = await inputFor(who);
    const isRead = endpoint.method === "GET";
    const acts = isRead && (await countActs());
    const answer = await send(endpoint, given, who);
    // Another site can make a browser follow a link.
    if (isRead) expect(await countActs(), `${caller}'s GET did something`).toBe(acts);
    expect(`${answer.status} ${answer.text.slice(0, 300)}`, caller).toMatch(new RegExp(`^${status} .*${words}`));
    if (!STEWARDS.includes(caller)) expect(answer.text, caller).not.toContain(ROW_VALUE);
  }
});
