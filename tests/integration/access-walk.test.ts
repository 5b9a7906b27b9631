// Walks the whole endpoint table, so that a new endpoint is held to these rules without being named here.
import { expect, test } from "vitest";
import * as z from "zod";
import { ENDPOINTS } from "@/lib/api/endpoints/all";
import { db } from "@/lib/platform/store/current";
import { addToken, addUser, PASSWORD } from "../support/access";
import { call, hoursAgo, ok, sendRuns } from "../support/api";
import { withEmptyStore } from "../support/store";

withEmptyStore();

const PUBLIC = [
  "GET /api/health",
  "GET /api/v1/openapi.json",
  "POST /api/v1/session",
  "DELETE /api/v1/session",
  "GET /api/v1/sso/start",
  "GET /api/v1/sso/callback",
  "GET /api/v1/invitations/preview",
  "POST /api/v1/invitations/accept",
];
const INGEST = [
  "POST /api/v1/runs",
  "POST /api/v1/lineage",
  "POST /api/v1/imports",
  "POST /api/v1/contracts",
  "POST /api/v1/profiles",
  "GET /api/v1/datasets/{name}/gate",
  "POST /api/v1/datasets/{name}/tasks",
  "GET /api/v1/datasets/{name}/tasks/{id}",
  "GET /api/v1/quarantine/waiting",
  "POST /api/v1/quarantine/batches/{id}/pull",
  "POST /api/v1/quarantine/batches/{id}/acknowledge",
  "POST /api/v1/windows",
  "POST /api/v1/quarantine/batches/{id}/plan",
  "POST /api/v1/diffs",
  "POST /api/v1/quarantine/tables",
  "GET /api/v1/marks",
  "POST /api/v1/marks",
  "GET /api/v1/connections/{name}/sealed",
];
const OWN_ACCOUNT = ["PATCH /api/v1/me", "POST /api/v1/me/password", "POST /api/v1/tokens"];
const ADMINS_READ = [
  "GET /api/v1/users",
  "GET /api/v1/invitations",
  "GET /api/v1/teams",
  "GET /api/v1/audit",
  "GET /api/v1/channels",
  "GET /api/v1/alerts",
  "GET /api/v1/alerts/settings",
  "GET /api/v1/connections",
  "GET /api/v1/connections/{name}",
  "GET /api/v1/connections/{name}/sealed",
  "GET /api/v1/connections/{name}/schemas",
  "GET /api/v1/connections/{name}/pulls",
  "GET /api/v1/workers",
  "GET /api/v1/workers/{worker}/files",
];

const DATASET = "sales.orders";
/** Tried in turn for each required field. An endpoint that none of them fits needs one more here. */
const VALUES = [DATASET, 1, "admin@example.com", "viewer", PASSWORD, true, ["email"], [], {}, hoursAgo(1)];

const nameOf = ({ method, path }) => `${method} ${path}`;
const guarded = ENDPOINTS.filter((endpoint) => !PUBLIC.includes(nameOf(endpoint)));

/** Input that passes validation, so that the answer comes from the check on who is asking. */
function validInput(endpoint) {
  const input = {};
  for (const [name, field] of Object.entries(endpoint.input.shape)) {
    if (!field.safeParse(undefined).success) {
      input[name] = [...(field.options ?? []), ...VALUES].find((value) => field.safeParse(value).success);
    }
  }
  expect(endpoint.input.safeParse(input).error?.message, nameOf(endpoint)).toBeUndefined();
  return input;
}

async function statusesOf(endpoints, who) {
  const statuses = {};
  for (const endpoint of endpoints) {
    const input = validInput(endpoint);
    const path = endpoint.path.replace(/\{(\w+)\}/g, (_whole, name) => encodeURIComponent(input[name]));
    const inQuery = endpoint.method === "GET" || endpoint.rawBody;
    const url = inQuery ? `${path}?${new URLSearchParams(input)}` : path;
    statuses[nameOf(endpoint)] = (await call(endpoint.method, url, inQuery ? undefined : input, who)).status;
  }
  return statuses;
}

const allAre = (endpoints, status) => Object.fromEntries(endpoints.map((endpoint) => [nameOf(endpoint), status]));

/** Gives every table a row 1 that belongs to someone else. */
async function fillStore() {
  const admin = await addUser("admin");
  await addToken("viewer", {}, admin);
  await ok("POST", "teams", { name: "sales" });
  await sendRuns({ dataset: DATASET, id: "1", at: hoursAgo(1), checks: [{ name: DATASET, status: "pass" }] });
}

test("the public endpoints are exactly the listed ones", () => {
  expect(
    ENDPOINTS.filter(({ isPublic }) => isPublic)
      .map(nameOf)
      .sort(),
  ).toEqual(PUBLIC.toSorted());
});

test.each([
  ["nothing", { token: "" }],
  ["an unknown token", { token: "sluice_unknown" }],
  ["an unknown session", { token: "", headers: { cookie: "sluice_session=unknown" } }],
])("every other endpoint refuses a caller with %s", async (_what, who) => {
  expect(await statusesOf(guarded, who)).toEqual(allAre(guarded, 401));
});

test("an ingest token can ingest, and do nothing else", async () => {
  await fillStore();
  const token = await addToken("ingest");
  const others = guarded.filter((endpoint) => !INGEST.includes(nameOf(endpoint)));
  expect(await statusesOf(others, token)).toEqual(allAre(others, 403));
  const runs = [{ dataset: DATASET, id: "2", at: hoursAgo(0), checks: [{ name: "c", status: "pass" }] }];
  for (const path of ["runs", "imports"]) await ok("POST", path, { runs }, token);
});

test("a worker token can do a worker's calls, and nothing else", async () => {
  await fillStore();
  const others = guarded.filter(({ path }) => !/^\/api\/v1\/(workers\/|tasks\/|connections\/.*\/sealed)/.test(path));
  expect(await statusesOf(others, await addToken("worker"))).toEqual(allAre(others, 403));
});

test("a viewer can change nothing but their own account, and cannot read what is for admins", async () => {
  await fillStore();
  const viewer = await addUser("viewer");
  const barred = guarded.filter((endpoint) =>
    endpoint.method === "GET" ? ADMINS_READ.includes(nameOf(endpoint)) : !OWN_ACCOUNT.includes(nameOf(endpoint)),
  );
  const before = await db().prisma.revision.findMany();
  expect(await statusesOf(barred, viewer)).toEqual({
    ...allAre(barred, 403),
    "DELETE /api/v1/tokens/{id}": 404,
    // Anyone may propose, and may list the proposals. The promotions' own tests cover who decides.
    "POST /api/v1/datasets/{name}/checks/{check}/promotions": 409,
    ...Object.fromEntries(
      ["approve", "reject", "withdraw"].map((verb) => [`POST /api/v1/promotions/{id}/${verb}`, 404]),
    ),
  });
  expect(await db().prisma.revision.findMany()).toEqual(before);
});

test("a token for one environment is refused every other, wherever one can be named", async () => {
  await fillStore();
  const token = await addToken("admin", { environment: "staging" });
  const naming = guarded
    .filter(({ input }) => "environment" in input.shape)
    .map((endpoint) => ({ ...endpoint, input: endpoint.input.safeExtend({ environment: z.enum(["production"]) }) }));
  expect(naming.length).toBeGreaterThan(INGEST.length);
  expect(await statusesOf(naming, token)).toEqual(allAre(naming, 403));
});
