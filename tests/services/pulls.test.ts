// The pulls' SQL on real Spark, over tables of the shapes that Databricks documents.
import { beforeEach, expect, test } from "vitest";
import { DATABRICKS } from "@/lib/engine/warehouse/dialects/databricks";
import { DAY, isoTime } from "@/lib/model/time";
import { get, importText, ok } from "@/tests/support/api";
import { addPull, runPulls } from "@/tests/support/pulls";
import { readRecentFixture } from "@/tests/support/samples";
import { storedState } from "@/tests/support/state";
import { resetStore, withEmptyStore } from "@/tests/support/store";
import { withScratchSchema } from "@/tests/support/warehouses";

withEmptyStore();
const scratch = withScratchSchema("databricks");
const named = (name) => `${scratch.schema}.${name}`;

beforeEach(() =>
  ok("POST", "connections", {
    name: "lake",
    url: `${scratch.connection.url}${scratch.connection.url.includes("?") ? "&" : "?"}schema=${scratch.schema}`,
  }),
);

const PIPELINE = "0b1c2d3e-0000-4000-8000-123456789abc";
const ORIGIN =
  "origin struct<pipeline_id: string, pipeline_name: string, update_id: string, flow_name: string, dataset_name: string>";
const ERROR = "error struct<fatal: boolean, exceptions: array<struct<class_name: string, message: string>>>";
const LOG = `id string, timestamp timestamp, ${ORIGIN}, message string, ${ERROR}, details string, event_type string`;
const ACCESS = `entity_type string, entity_id string, source_table_full_name string, source_path string,
  target_table_full_name string, target_path string, created_by string, event_time timestamp, event_date date,
  entity_metadata struct<dashboard_id: string, legacy_dashboard_id: string>`;
const CATALOGS =
  "split(source_table_full_name, '[.]')[0] AS source_table_catalog, split(target_table_full_name, '[.]')[0] AS target_table_catalog";
const VERDICT = "status: string, error_code: string";
const SCAN = `event_time timestamp, catalog_name string, schema_name string, table_name string, status string,
  freshness struct<status: string, commit_freshness: struct<${VERDICT}, last_value: timestamp, predicted_value: timestamp>>,
  completeness struct<status: string, daily_row_count: struct<${VERDICT}, last_value: int, min_predicted_value: int, max_predicted_value: int>>`;

/** A view of JSON lines. */
function view(name, shape, text, columns = "*") {
  const rows = DATABRICKS.quoteText(`[${text.trim().split("\n")}]`);
  const type = shape.replace(/(^|,\s+)(\w+) (?=\w)/g, "$1$2: ");
  return `CREATE OR REPLACE VIEW ${named(name)} AS SELECT ${columns} FROM (SELECT inline(from_json(${rows}, 'array<struct<${type}>>')))`;
}

const EVENTS = readRecentFixture("lakeflow/events.ndjson").replaceAll("p-web", PIPELINE);

async function expectSameAsImport(pulls, files) {
  for (const pull of pulls) await addPull({ backfillDays: 3, ...pull });
  expect((await runPulls()).map(({ error }) => error)).toEqual(pulls.map(() => null));
  const pulled = await storedState();
  await resetStore();
  for (const text of files) await importText("export", text);
  expect(pulled.datasets.length).toBeGreaterThan(2);
  expect(pulled).toEqual(await storedState());
}

test("event_log() gives what its export does", async () => {
  await scratch.run(
    view("log", LOG, EVENTS),
    `CREATE FUNCTION ${named("event_log")}(pipeline string) RETURNS TABLE RETURN SELECT * FROM ${named("log")} WHERE origin.pipeline_id = pipeline`,
  );
  await expectSameAsImport([{ kind: "pipeline", source: PIPELINE }], [EVENTS]);
});

test("so does the system table, with its own names and a VARIANT, for the chosen pipelines", async () => {
  const columns =
    "id AS pipeline_event_id, timestamp AS event_time, origin.pipeline_id, origin.update_id, origin, error, parse_json(details) AS details, event_type";
  await scratch.run(
    view("pipeline_events", LOG, EVENTS + EVENTS.replaceAll(PIPELINE, "another").replaceAll("lake.", "dev."), columns),
  );
  await expectSameAsImport([{ kind: "systemEvents", source: named("pipeline_events"), only: [PIPELINE] }], [EVENTS]);
});

test("lineage, grouped in SQL, and monitoring results give what their exports do, for the chosen catalogs", async () => {
  const files = ["table-lineage", "column-lineage", "table-results"].map((name) =>
    readRecentFixture(`databricks/${name}.ndjson`),
  );
  const [tables, columns, scans] = files.map((text) => text + text.replace(/"lake/gi, '"dev'));
  await scratch.run(
    view("table_lineage", ACCESS, tables, `*, ${CATALOGS}`),
    view(
      "column_lineage",
      `${ACCESS}, source_column_name string, target_column_name string`,
      columns,
      `*, ${CATALOGS}`,
    ),
    view("table_results", SCAN, scans),
  );
  const sources = { tableLineage: "table_lineage", columnLineage: "column_lineage", monitoring: "table_results" };
  await expectSameAsImport(
    Object.entries(sources).map(([kind, table]) => ({ kind, source: named(table), only: ["Lake"] })),
    files,
  );
});

test("an update that began before the backfill gets its lineage, and a wrong table gets a reason", async () => {
  const event = (id, days, event_type, detail) =>
    JSON.stringify({
      id,
      timestamp: isoTime(Date.now() - days * DAY),
      origin: { pipeline_id: PIPELINE, update_id: "u", flow_name: "flow" },
      event_type,
      details: JSON.stringify({ [event_type]: detail }),
    });
  const progress = { status: "RUNNING", metrics: { num_output_rows: 5 } };
  const log = [
    event("1", 21, "create_update", {}),
    event("2", 20, "flow_definition", { output_dataset: "lake.web.clicks", input_datasets: ["lake.web.raw"] }),
    event("3", 19, "flow_progress", progress),
    event("4", 0.001, "flow_progress", progress),
  ];
  await scratch.run(view("published", LOG, log.join("\n")));
  await addPull({ kind: "eventTable", source: named("published"), backfillDays: 1 });
  await addPull({ kind: "tableLineage", source: named("published") });
  await addPull({ kind: "monitoring", source: named("absent") });
  const [events, wrong, missing] = await runPulls();
  expect(events.brought.added).toMatchObject({ events: 3, edges: 1 });
  expect((await get("datasets/lake.web.clicks/runs")).items).toMatchObject([{ written: 5 }]);
  expect(wrong.error).toMatch(/has no column event_date/);
  expect(missing.error).toMatch(/TABLE_OR_VIEW_NOT_FOUND/);
});
