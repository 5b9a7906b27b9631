import { stringify } from "csv-stringify/sync";
import { describe, expect, test } from "vitest";
import { hasSamples, readFixture, readSample } from "@/tests/support/samples";
import { importAll, importWith, refusal, statuses } from "./harness";

const rowsOf = (name) =>
  readFixture(`databricks/${name}.ndjson`)
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
const asText = (cell) => (cell === null || typeof cell === "string" ? cell : JSON.stringify(cell));

const FORMS = {
  "a JSON array": (rows) => JSON.stringify(rows, null, 2),
  "Spark's JSON, which leaves nulls out": (rows) =>
    rows.map((row) => JSON.stringify(row, (_, value) => value ?? undefined)).join("\n"),
  CSV: (rows) => stringify(rows, { header: true }),
  "CSV with semicolons and the word null": (rows) =>
    stringify([Object.keys(rows[0]), ...rows.map((row) => Object.values(row).map((cell) => asText(cell) ?? "null"))], {
      delimiter: ";",
    }),
  "a statement response": (rows) => ({
    statement_id: "s",
    status: { state: "SUCCEEDED" },
    manifest: { schema: { columns: Object.keys(rows[0]).map((name) => ({ name })) } },
    result: { data_array: rows.map((row) => Object.values(row).map(asText)) },
  }),
};

describe.each(["table-lineage", "column-lineage", "table-results"])("%s", (name) => {
  test.each(Object.entries(FORMS))("as %s gives the same, and keeps no user's name", async (_, write) => {
    const expected = await importAll(readFixture(`databricks/${name}.ndjson`));
    const { last } = await importAll(write(rowsOf(name)));
    expect(last).toEqual(expected.last);
    expect(JSON.stringify(last)).not.toContain("private");
  });
});

describe("lineage", () => {
  test("accesses become edges, dashboards are the reads, and every other row has a reason", async () => {
    const { edges, last } = await importAll(rowsOf("table-lineage"));
    expect(edges).toEqual([
      "lake.web.clicks > consumer:databricks/77aa",
      "lake.web.clicks > lake.web.sessions",
      "lake.web.clicks_raw > lake.web.clicks",
      "lake.web.sessions > consumer:databricks/01ef7c",
      "s3://landing/clicks > lake.web.clicks_raw",
    ]);
    expect(last).toMatchObject({ format: "Databricks table lineage", repeats: 1 });
    expect(last.skipped.map(({ reason }) => reason)).toEqual([
      "a read by something other than a dashboard",
      "a write that read no table or path",
      "a table that reads itself",
      "a path in a personal folder, which names its user",
    ]);
  });

  test("a column's rows join the tables too, and reach dashboards", async () => {
    const { edges, columnEdges } = await importAll(rowsOf("column-lineage"));
    expect(edges).toHaveLength(3);
    expect(columnEdges.map(({ fromColumn, toColumn }) => `${fromColumn} > ${toColumn}`).sort()).toEqual([
      "user_id > user_id",
      "user_id > visitors",
      "visitors > *",
    ]);
  });

  test("a row's time is its event_time, its event_date or --at", async () => {
    const row = { source_table_full_name: "a.b.c", target_table_full_name: "a.b.d" };
    const timeOf = async (hints, sent) => new Date((await importWith(hints, [sent])).definitions[0].at).toISOString();
    expect(await timeOf({}, { ...row, event_time: "2025-03-02T10:00:00.000-08:00" })).toBe("2025-03-02T18:00:00.000Z");
    expect(await timeOf({}, { ...row, event_date: "2025-03-02" })).toBe("2025-03-02T00:00:00.000Z");
    expect(await timeOf({ at: "2025-03-01T05:00:00Z" }, row)).toBe("2025-03-01T05:00:00.000Z");
    expect(await refusal([row])).toMatch(/neither event_time nor event_date.*--at/);
    expect(await refusal([{ ...row, event_date: "02/03/2025" }])).toMatch(/event_date: "02\/03\/2025" is not a time/);
  });

  test("a row that was cut off, or whose metadata cannot be read, is not passed off as some other read", async () => {
    const rows = rowsOf("table-lineage");
    expect(await refusal(`${FORMS.CSV(rows)}JOB,job-1,lake.web.cli`)).toMatch(/line 12 has neither event_time/);
    const { last } = await importAll([{ ...rows[5], entity_metadata: "{null, 77aa}" }]);
    expect(last.skipped).toEqual([{ count: 1, reason: expect.stringContaining("to_json") }]);
  });

  test("a path loses its credentials", async () => {
    const row = {
      source_path: "s3://key:secret@lake/in?sig=secret",
      target_table_full_name: "a.b.c",
      event_date: "2025-03-02",
    };
    expect((await importAll([row])).edges).toEqual(["s3://lake/in > a.b.c"]);
  });

  test.skipIf(!hasSamples)("the sample gives its edges, less the one from a table to itself", async () => {
    const { edges, skipped } = await importAll(readSample("databricks-system-tables/synthetic-table-lineage.ndjson"));
    const expected = JSON.parse(readSample("EXPECTED.json"))["databricks-system-tables/synthetic-table-lineage.ndjson"];
    const between = expected.edges.filter(([from, to]) => from !== to).map((edge) => edge.join(" > "));
    expect(edges.filter((edge) => !edge.includes("consumer:"))).toEqual(between);
    expect(skipped).toBe(4);
  });
});

describe("monitoring results", () => {
  test("a scan is an audit that explains its verdicts", async () => {
    const { runs } = await importAll(rowsOf("table-results"));
    expect(runs[1]).toMatchObject({ dataset: "lake.web.clicks", mode: "audit" });
    expect(runs[1].checks.map(({ status, message }) => [status, message])).toEqual([
      ["fail", undefined],
      ["fail", "Last commit on 1 Mar 2025, 00:10 UTC; the next was expected by 2 Mar 2025, 00:30 UTC."],
      ["fail", "0 rows in the last day; expected 900 to 1,200."],
    ]);
    expect(runs[4].checks[1].message).toBe("Databricks could not tell (FAILED_TO_FIT_MODEL).");
  });

  test.each(["Unknown", "Training", null])("a status of %s is never green", async (status) => {
    const [healthy] = rowsOf("table-results");
    const { runs } = await importAll([
      { ...healthy, status },
      { ...healthy, freshness: { status } },
    ]);
    expect(runs.map((run) => Object.values(statuses(run)))).toEqual([
      ["error", "pass", "pass"],
      ["pass", "error", "pass"],
    ]);
  });

  test("a struct that was cast to text is refused, with the cure", async () => {
    const [row] = rowsOf("table-results");
    expect(await refusal([{ ...row, freshness: "{Healthy, {Healthy, null}}" }])).toMatch(/freshness: .*to_json/);
  });
});
