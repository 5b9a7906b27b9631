import { stringify } from "csv-stringify/sync";
import { expect, test } from "vitest";
import { readFixture } from "@/tests/support/samples";
import { foldAll, importAll, refusal } from "./harness";

const lines = readFixture("lakeflow/events.ndjson");
const rows = lines
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line));
const columns = ["id", "origin", "timestamp", "error", "details", "event_type"];
const cells = rows.map((row) =>
  columns.map((name) => (typeof row[name] === "object" ? JSON.stringify(row[name]) : (row[name] ?? null))),
);

const statement = (manifest = {}, result = {}) => ({
  statement_id: "s",
  status: { state: "SUCCEEDED" },
  manifest: { schema: { columns: columns.map((name) => ({ name })) }, total_row_count: rows.length, ...manifest },
  result: { data_array: cells, ...result },
});

const systemTable = rows.map(({ id, timestamp, origin: { pipeline_id, update_id, ...origin }, ...rest }) => {
  return { pipeline_event_id: id, event_time: timestamp, pipeline_id, update_id, origin, ...rest };
});

test.each([
  ["REST pages", [readFixture("lakeflow/rest-page-2.json"), readFixture("lakeflow/rest-page-1.json")]],
  ["a JSON array", [rows]],
  ["a statement response", [statement()]],
  ["the system table", [systemTable]],
  ["a CSV export", [readFixture("lakeflow/events.csv")]],
  ["CSV with offsets", [readFixture("lakeflow/events.csv").replace(/ 02:(00:\d\d\.137)/g, "T03:$1+01:00")]],
  ["CSV from Spark", [stringify([columns, ...cells], { escape: "\\" })]],
  [
    "a spreadsheet's semicolons",
    [`sep=;\r\n${stringify([columns, ...cells, ["", ""]], { delimiter: ";", record_delimiter: "\r\n" })}`],
  ],
  [
    "tabs under a title",
    [`Event log\n\n${stringify([columns.map((name) => name.toUpperCase()), ...cells], { delimiter: "\t" })}`],
  ],
])("%s gives the same as JSON lines", async (_name, files) => {
  expect(foldAll((await importAll(...files)).events)).toEqual(foldAll((await importAll(lines)).events));
});

test("every event is either taken or skipped with a reason", async () => {
  const { events, last } = await importAll(lines);
  expect([rows.length, events.length]).toEqual([35, 32]);
  expect(last.skipped).toEqual([{ count: 3, reason: expect.stringMatching(/event type/) }]);
});

test("an answer that is not the whole log says so", async () => {
  expect((await importAll(statement())).last.notes).toEqual([]);
  expect((await importAll(statement({ truncated: true }))).last.notes.join()).toMatch(/truncated/);
  expect((await importAll(statement({}, { next_chunk_index: 1 }))).last.notes.join()).toMatch(/first chunk/);
  expect((await importAll(readFixture("lakeflow/rest-page-1.json"))).last.notes.join()).toMatch(/More pages/);
});

test("an export made with the SDK is refused, with the command to use", async () => {
  expect(await refusal(rows.map(({ details, ...rest }) => rest))).toMatch(/no details.*databricks api get/);
});

test("a date that a spreadsheet has rewritten is refused, not guessed", async () => {
  const csv = readFixture("lakeflow/events.csv").replace("2025-03-01 02:00:01.137", "01/03/2025 02:00");
  expect(await refusal(csv)).toMatch(/^line 2, timestamp: "01\/03\/2025 02:00" is not a time/);
});
