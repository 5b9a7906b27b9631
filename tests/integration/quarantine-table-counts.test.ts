import { expect, test } from "vitest";
import { QUARANTINE_TABLES } from "@/lib/model/integrations/general";
import { finishJoins } from "@/lib/services/quarantine/tables/finish";
import { get, importText, sendRuns } from "../support/api";
import { balancedLedger, dataset } from "../support/quarantine";
import { badRows, daysAgo, importLog, importTable, lines, loads, update } from "../support/quarantine-tables";
import { storedRows } from "../support/state";
import { resetStore, withEmptyStore } from "../support/store";

withEmptyStore();

const at = daysAgo(1);

test("a full refresh keeps its drop rate, and queues no row twice", async () => {
  for (const days of [2, 1, 1]) {
    await importLog(update(daysAgo(days), 900));
    await importTable(badRows(100, daysAgo(days, "02:01:00")), { id: "id" });
  }
  expect(await loads()).toEqual([
    [1000, 0, 100],
    [1000, 0, 100],
  ]);
  expect(await balancedLedger()).toMatchObject({ pending: 100, superseded: 100, external: 0 });
  expect(await get(`datasets/${dataset}`)).toMatchObject({ health: "unhealthy", dropRate: 0.1 });
  const { days } = await get(`quarantine/backlog?dataset=${dataset}`);
  expect(days.reduce((sum, { arrived }) => sum + arrived, 0)).toBe(100);
});

test("an update's rows count against its large flow, in any order", async () => {
  const flows = [2, 1].flatMap((days) =>
    [1, 1, 1, 1, 1, 894, 1].map((written, flow) => () => {
      const run = { id: `${days}/${flow}`, at: daysAgo(days, `02:1${flow}:00`), update: `u${days}`, flow: `f${flow}` };
      return sendRuns({ dataset, pipeline: "shop", written, ...run });
    }),
  );
  const rows = [...badRows(100, daysAgo(2, "02:01:00")), ...badRows(100, daysAgo(1, "02:01:00"))];
  const table = () => importTable(rows, { at: daysAgo(1, "03:00:00") });
  const eachUpdate = [...Array(5).fill([1, 0, 0]), [994, 0, 100], [1, 0, 0]];
  for (const steps of [
    [...flows, table],
    [table, ...flows],
    [table, ...flows.toReversed()],
  ]) {
    await resetStore();
    for (const step of steps) await step().finally(finishJoins);
    expect(await loads()).toEqual([...eachUpdate, ...eachUpdate]);
    expect(await get(`datasets/${dataset}`)).toMatchObject({ health: "unhealthy" });
  }
});

test("a DQX row is known however its time and its numbers are spelt", async () => {
  const row = (amount, time) => `{"amount":${amount},"_errors":[{"name":"a","run_id":"r","run_time":"${time}"}]}`;
  await importTable(row("1.25E7", at));
  await importTable(row("12500000.0", at.replace("T", " ").replace("Z", "+00")));
  expect(await balancedLedger()).toMatchObject({ pending: 1 });
});

test.each([
  [
    "DQX summary metrics",
    `output_location,metric_name,metric_value,run_time,error_column_name\na,input_row_count,5,${at},_errors`,
  ],
  ...["failure_reasons", "metric_name"].map((column) => [
    "Databricks column lineage",
    `source_table_full_name,target_table_full_name,source_column_name,target_column_name,event_time\na,b,${column},c,${at}`,
  ]),
])("a cell of %s in CSV is not taken for another format's heading", async (format, csv) => {
  expect(await importText("export.csv", csv)).toMatchObject({ format });
});

test("a row with a statement_id and a status is a row", async () => {
  await importTable([{ statement_id: 1, status: "open", failure_reasons: "a" }], { at });
  expect(await balancedLedger()).toMatchObject({ pending: 1 });
});

test("a reason loses a value that has a comma, another case or its own field, or is very long", async () => {
  const long = "secret ".repeat(200).trim();
  const cases = [
    [{ name: "Smith, John" }, "unknown customer: Smith, John", "unknown customer: …"],
    [{ first: "John", last: "Smith" }, "unknown: Smith, John", "unknown: …|…"],
    [{ email: " Ann@X.com " }, "no such user ann@x.com; b", "no such user …|b"],
    [{ customer: { email: "bob@x.com" } }, ["bad email bob@x.com"], "bad email …"],
    [{ amount: "-1234.50" }, "amount -1234.5 is negative", "amount … is negative"],
    [{ body: long }, [`malformed: ${long}`], "malformed: …"],
    [{ email: "null", column: "email", first_reason: "too old" }, "email is null; too old", "email is null|too old"],
  ];
  await importTable(lines(cases.map(([values, failure_reasons]) => ({ ...values, failure_reasons }))), { at });
  expect((await storedRows()).map(({ reasons }) => reasons.join("|"))).toEqual(cases.map(([, , shown]) => shown));
});

test("a load between two exports has no drop rate until one covers it, in any order", async () => {
  const log = () => importLog(...[5, 4, 3, 2].map((days) => update(daysAgo(days), 99)));
  const first = () => importTable(badRows(1, daysAgo(5, "02:01:00")));
  const clean = () => importTable("id,failure_reasons\n", { at: daysAgo(3, "09:00:00") });
  const last = () => importTable(badRows(1, daysAgo(2, "02:01:00"), 1));
  for (const steps of [
    [log, first, clean, last],
    [last, clean, first, log],
  ]) {
    await resetStore();
    for (const step of steps) await step();
    expect(await loads()).toEqual([[100, 0, 1], null, [99, 0, 0], [100, 0, 1]]);
  }
  await importTable([...badRows(1, daysAgo(5, "02:01:00")), ...badRows(1, daysAgo(2, "02:01:00"), 1)]);
  expect((await loads())[1]).toEqual([99, 0, 0]);
});

test("a table's reasons are ranked beside the load's own rules, and no row counts twice for one", async () => {
  const expectations = [{ name: "amount below 1000", dataset, passed_records: 90, failed_records: 10 }];
  await importLog(update(at, 90, { dropped_records: 10, expectations }));
  const time = daysAgo(1, "02:01:00");
  const large = badRows(10, time, 50).map((row) => ({ ...row, failure_reasons: ["amount below 1000"] }));
  await importTable([...badRows(25, time), ...large]);
  expect((await get("drop-rates?by=expectation")).items).toMatchObject([
    { name: "has_email", action: "quarantine", failed: 25, received: 125 },
    { name: "amount below 1000", failed: 10, received: 125 },
  ]);
});

test("the Integrations line counts a clean load that follows a bad one", async () => {
  const [, query] = /imports\?([^"]+)/.exec(QUARANTINE_TABLES.recipes[0].lines(""));
  const csv = `id,failure_reasons,quarantined_at\n1,a,${daysAgo(2, "02:01:00")}`;
  for (const days of [2, 1]) {
    await importLog(update(daysAgo(days), 99));
    const sent = new URLSearchParams(query.replace("$now", daysAgo(days, "02:06:00")));
    await importTable(csv, { ...Object.fromEntries(sent), dataset });
  }
  expect(await loads()).toEqual([
    [100, 0, 1],
    [99, 0, 0],
  ]);
});
