import { expect, test } from "vitest";
import { nameDataset } from "@/lib/importers/openlineage/names";
import { parseLineageEvents } from "@/lib/importers/openlineage/read";
import { readFixture } from "@/tests/support/samples";
import { importAll, statuses } from "./harness";

const table = (name, facets = {}) => ({ namespace: "db", name, facets });
const event = (eventType, inputs, outputs, more = {}) => ({
  eventType,
  eventTime: "2025-03-01T02:00:00Z",
  run: { runId: "r" },
  job: { namespace: "n", name: "job" },
  inputs,
  outputs,
  ...more,
});
const fromDbt = (version) => ({
  producer: `https://github.com/OpenLineage/OpenLineage/tree/${version}/integration/dbt`,
});
const asserting = (...assertions) => [table("t", { dataQualityAssertions: { assertions } })];

test.each([
  ["postgres://DB:5432", 'shop.public."Orders"', "shop.public.orders@db:5432"],
  ["jdbc:postgresql://user:p@ss@db:5432/shop?password=x", "a.b", "a.b@db:5432"],
  ["databricks://host", "a.b.c", "a.b.c@host"],
  ["unitycatalog://host", "a.b.c", "a.b.c@host"],
  ["bigquery", "a.b.c", "a.b.c@bigquery"],
  ["arn:aws:glue:eu-west-1:1", "table/db/t", "db.t@arn:aws:glue:eu-west-1:1"],
  ["s3a://bucket/", "/a/b/", "s3://bucket/a/b"],
  ["s3://bucket", "s3://bucket/a", "s3://bucket/a"],
  ["abfss://box@account.dfs.core.windows.net", "a", "abfss://box@account.dfs.core.windows.net/a"],
  ["https://host", "a.csv?signature=x", "https://host/a.csv"],
  ["file", "/tmp/a", "file:/tmp/a"],
  ["kafka://broker:9092", "clicks", "kafka://broker:9092/clicks"],
])("%s %s is named %s", (namespace, name, expected) => {
  expect(nameDataset({ namespace, name }).name).toBe(expected);
});

test("a run's events merge into builds, counts, checks and lineage", async () => {
  const { runs, updates, edges, datasets, columnEdges } = await importAll(readFixture("openlineage/events.ndjson"));
  const [items, levels] = ["erp.public.items@db.example.com:5432", "stock.levels@metastore:9083"];
  expect(runs.map((run) => [run.dataset, run.mode, run.written, run.total, statuses(run)])).toEqual([
    [levels, "load", 500, undefined, { build: "pass" }],
    [items, "audit", undefined, 640, { "not_null (sku)": "pass", "unique (sku)": "fail" }],
    ["s3://exports/reorder.csv", "load", undefined, undefined, { build: "fail" }],
  ]);
  expect(runs[2]).toMatchObject({ pipeline: "stock", update: updates[0].update, flow: "stock.export" });
  expect(runs[2].checks[0].message).toBe("The job failed (ValueError).");
  expect(updates).toMatchObject([{ pipeline: "stock", state: "failed" }]);
  expect(edges).toEqual([`${items} > ${levels}`, `${levels} > s3://exports/reorder.csv`]);
  expect(datasets).toContainEqual({
    name: levels,
    shortName: "stock.levels",
    aliases: ["s3://lake/stock/levels"],
    owner: "logistics",
  });
  expect(columnEdges).toEqual([
    { from: items, to: levels, fromColumn: "quantity", toColumn: "units" },
    { from: items, to: levels, fromColumn: "active", toColumn: "*", indirect: true },
  ]);
});

test("an unfinished run gives lineage but no result, and an aborted one is skipped", async () => {
  const start = event("START", [table("a"), table("b")], [table("b")]);
  expect(await importAll(start)).toMatchObject({ runs: [], edges: ["a@db > b@db"] });
  expect((await importAll([start, event("ABORT")])).runs.map(statuses)).toEqual([{ build: "skipped" }]);
});

test("dropping a table is no passing build", async () => {
  const dropped = table("t", { lifecycleStateChange: { lifecycleStateChange: "DROP" } });
  expect((await importAll(event("COMPLETE", [], [dropped]))).runs).toEqual([]);
});

test("a job with several outputs links each to its own sources, and guesses only once it has ended", async () => {
  const x = table("x", { columnLineage: { fields: { c: { inputFields: [{ ...table("a"), field: "c" }] } } } });
  const edgesAt = async (type) => (await importAll(event(type, [table("a"), table("b")], [x, table("y")]))).edges;
  expect(await edgesAt("START")).toEqual(["a@db > x@db"]);
  expect(await edgesAt("COMPLETE")).toEqual(["a@db > x@db", "a@db > y@db", "b@db > y@db"]);
});

test("a dbt test that did not run is neither a pass nor a failure, and one under error_if only warns", async () => {
  const inputs = asserting(
    { assertion: "unique", name: "did_not_run", success: false },
    { assertion: "unique", name: "warned", success: false, actual: "20", expected: ">100", severity: "error" },
    { assertion: "unique", name: "failed", success: false, actual: "3", expected: "0" },
  );
  const [run] = (await importAll(event("FAIL", inputs, [], fromDbt("1.53.0")))).runs;
  expect(statuses(run)).toEqual({ did_not_run: "error", warned: "warn", failed: "fail" });
});

test("a failure from a dbt integration too old to send counts is still a failure", async () => {
  const { runs } = await importAll(
    event("FAIL", asserting({ assertion: "unique", success: false }), [], fromDbt("1.9.0")),
  );
  expect(runs.map(statuses)).toEqual([{ unique: "fail" }]);
});

test("another tool's `actual` may be a row's value, so it is not kept", async () => {
  const { events } = await importAll(
    event("COMPLETE", asserting({ assertion: "max", success: false, actual: "987654" })),
  );
  expect(JSON.stringify(events)).not.toMatch(/987654/);
});

test("the test facet becomes checks on what the run read", async () => {
  const tests = ["pass", "fail", "skip"].map((status) => ({ name: status, status }));
  const { runs } = await importAll(
    event("COMPLETE", [table("t")], [], { run: { runId: "r", facets: { test: { tests } } } }),
  );
  expect(runs.map(statuses)).toEqual([{ pass: "pass", fail: "fail", skip: "skipped" }]);
});

test("job and dataset events are definitions, and an event that is neither is refused", () => {
  const { eventTime } = event("OTHER");
  const jobEvent = event(undefined, [table("a")], [table("b")], { run: undefined });
  const [batch] = parseLineageEvents([jobEvent, { eventTime, dataset: table("c") }]).batches;
  expect(batch.events).toEqual([]);
  expect(batch.definitions).toMatchObject([
    { edges: [{ from: "a@db", to: "b@db" }] },
    { datasets: [{ name: "c@db", shortName: "c" }] },
  ]);
  expect(() => parseLineageEvents([{ eventTime }])).toThrow(/needs a job or a dataset/);
});
