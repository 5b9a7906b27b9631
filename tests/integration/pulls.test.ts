// The schedule and the position, against a loopback workspace that gives canned rows. tests/services runs the SQL.
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { beforeEach, expect, onTestFinished, test } from "vitest";
import { DAY, dayOf, HOUR, isoTime, MINUTE } from "@/lib/model/time";
import { db } from "@/lib/platform/store/current";
import { passTime, setClock } from "@/tests/support/alerts";
import { call, get, ok } from "@/tests/support/api";
import { addPull, runPulls } from "@/tests/support/pulls";
import { withEmptyStore } from "@/tests/support/store";

withEmptyStore();

const NOW = (dayOf(Date.now()) - 10) * DAY + 12 * HOUR;
const COLUMNS = ["event_time", "catalog_name", "schema_name", "table_name", "status"];
let workspace;

function answer(statement) {
  const columns = COLUMNS.map((name) => ({ name, type_text: "STRING" }));
  const done = { statement_id: "s", status: { state: "SUCCEEDED" }, manifest: { schema: { columns } } };
  if (statement.endsWith("LIMIT 0")) return done;
  const [from, to] = Array.from(statement.matchAll(/'(\d{4}-[^']+)'/g), ([, time]) => Date.parse(time));
  workspace.periods.push([from, to]);
  const rows = workspace.scans.filter(({ at }) => at >= from && at < to);
  return {
    ...done,
    result: { data_array: rows.map(({ at, table }) => [isoTime(at), "lake", "web", table, "Healthy"]) },
  };
}

beforeEach(async () => {
  setClock(NOW);
  workspace = { scans: [], periods: [], refuses: () => false, onRead: async () => undefined };
  const server = createServer(async (request, response) => {
    const { statement } = (await json(request).catch(() => ({}))) as { statement?: string };
    if (workspace.refuses()) return response.writeHead(403).end('{"message": "Invalid access token."}');
    if (statement && !statement.endsWith("LIMIT 0")) await workspace.onRead();
    response.end(JSON.stringify(statement ? answer(statement) : { session_id: "s" }));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  await ok("POST", "connections", {
    name: "lake",
    url: `databricks://token:secret@127.0.0.1:${server.address().port}/abc123`,
  });
});

const scan = (table, ago) => workspace.scans.push({ table, at: Date.now() - ago });
const tables = async () => (await db().prisma.dataset.findMany()).map(({ name }) => name.split(".")[2]).sort();
const alerts = async () => (await db().prisma.alert.findMany({ orderBy: { id: "asc" } })).map(({ kind }) => kind);

test("the backfill is bounded, and later pulls overlap to catch rows that came late", async () => {
  scan("too_old", 8 * DAY);
  scan("first", 7 * DAY);
  scan("recent", HOUR);
  await addPull({ kind: "monitoring" });
  expect(await runPulls()).toMatchObject([
    { state: "working", position: isoTime(NOW), workedAt: isoTime(NOW), brought: { added: { scans: 2 } } },
  ]);

  scan("late", 20 * HOUR);
  workspace.periods = [];
  await runPulls();
  expect(workspace.periods).toEqual([]);
  passTime(HOUR);
  expect(await runPulls()).toMatchObject([{ brought: { added: { scans: 1 }, known: 1 } }]);
  expect(workspace.periods).toEqual([[NOW - DAY, NOW + HOUR]]);
  expect(await tables()).toEqual(["first", "late", "recent"]);
});

test("a workspace that goes down loses nothing, and is told of once for all its pulls", async () => {
  for (const days of [7, 5, 3, 1]) scan(`day_${days}`, days * DAY);
  await addPull({ kind: "monitoring" });
  await addPull({ kind: "monitoring", source: "main.copy.results", backfillDays: 0 });
  workspace.refuses = () => workspace.periods.length >= 2;
  const [broken] = await runPulls();
  expect(broken).toMatchObject({ state: "failing", workedAt: null, position: isoTime(NOW - 3.5 * DAY) });
  expect(broken.error).toMatch(/Invalid access token/);
  expect(await alerts()).toEqual([]);
  expect((await get("pulls/failing")).items).toHaveLength(2);
  for (let attempt = 0; attempt < 4; attempt++) {
    passTime(HOUR);
    await runPulls();
  }
  expect(await alerts()).toEqual(["cutOff"]);

  passTime(3 * DAY);
  scan("meanwhile", 2 * DAY);
  workspace.refuses = () => false;
  expect(await runPulls()).toMatchObject([
    { state: "working", error: null, brought: { added: { scans: 5 } } },
    { state: "working" },
  ]);
  expect(await tables()).toEqual(["day_1", "day_3", "day_5", "day_7", "meanwhile"]);
  expect(await alerts()).toEqual(["cutOff", "restored"]);
  expect((await get("pulls/failing")).items).toEqual([]);
});

test("the position stays before a row that cannot be stored", async () => {
  scan("", HOUR);
  await addPull({ kind: "monitoring", backfillDays: 0 });
  expect(await runPulls()).toMatchObject([
    { state: "failing", position: null, error: expect.stringMatching(/table_name: is empty/) },
  ]);
});

test("a paused pull runs only when asked, and stays paused", async () => {
  const { id } = await addPull({ kind: "monitoring", backfillDays: 0 });
  await ok("PATCH", `pulls/${id}`, { paused: true });
  expect(await runPulls()).toMatchObject([{ state: "paused", position: null }]);
  await ok("POST", `pulls/${id}/run`);
  expect(await runPulls()).toMatchObject([{ state: "paused", position: isoTime(NOW), dueAt: null }]);
  expect(await ok("PATCH", `pulls/${id}`, { paused: false })).toMatchObject({ state: "queued" });
});

test("starting again during a pull is not undone by it, and two servers do not both pull", async () => {
  const { id } = await addPull({ kind: "monitoring", backfillDays: 0 });
  workspace.onRead = async () => {
    workspace.onRead = async () => undefined;
    expect(await runPulls()).toMatchObject([{ state: "pulling" }]);
    await ok("PATCH", `pulls/${id}`, { backfillDays: 3 });
  };
  expect(await runPulls()).toMatchObject([{ state: "queued", position: null }]);
  expect(workspace.periods).toHaveLength(1);
});

test("a long backfill goes on in turns, and a server that stops leaves it due", async () => {
  await addPull({ kind: "monitoring" });
  workspace.onRead = async () => passTime(2 * MINUTE);
  expect(await runPulls()).toMatchObject([{ state: "queued", position: isoTime(NOW - 5.5 * DAY) }]);
  const stopping = new AbortController();
  workspace.onRead = async () => stopping.abort();
  expect(await runPulls(stopping.signal)).toMatchObject([{ state: "queued", error: null }]);
});

test("a pull that cannot work is refused, with the reason", async () => {
  const refusal = async (body, name = "lake") =>
    (await call("POST", `connections/${name}/pulls`, body)).body.error.message;
  const id = "0b1c2d3e-0000-4000-8000-123456789abc";
  expect(
    await addPull({ kind: "pipeline", source: `https://example.com/pipelines/${id.toUpperCase()}/updates/1?o=2` }),
  ).toMatchObject({ source: id });
  expect(await refusal({ kind: "pipeline", source: id })).toMatch(/already pulled/);
  expect(await refusal({ kind: "pipeline", source: "x') --" })).toMatch(/not a pipeline's id/);
  expect(await refusal({ kind: "eventTable" })).toMatch(/table's name/);
  expect(await refusal({ kind: "tableLineage", only: ["main.sales"] })).toMatch(/not a catalog's name/);
  expect(await refusal({ kind: "tableLineage", catalogs: ["main"] })).toMatch(/catalogs/);
  await ok("POST", "connections", { name: "shop", url: "postgresql://sluice@127.0.0.1:5432/shop" });
  expect(await refusal({ kind: "tableLineage" }, "shop")).toMatch(/not a Databricks connection/);
});
