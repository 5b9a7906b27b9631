import { expect, test } from "vitest";
import { readFixture, readSample, samplesIn } from "@/tests/support/samples";
import { importAll, importWith, refusal, statuses, tally } from "./harness";

const fixture = (name) => readFixture(`soda/${name}.json`);
const byName = (run) => Object.fromEntries(run.checks.map((check) => [check.name, check]));
const byDataset = (runs) => Object.fromEntries(runs.map((run) => [run.dataset, statuses(run)]));

test("a Soda 3 scan gives a run for each table, with its size and the rows that failed", async () => {
  const { runs, last } = await importAll(fixture("3-mixed"));
  expect(runs.map(({ dataset, total }) => [dataset, total])).toEqual([
    ["orders@shop", 100],
    ["customers@shop", 9],
    ["shop", undefined],
  ]);
  expect(last.notes[0]).toBe("20 results: 5 passed, 2 warned, 13 failed.");
  const checks = byName(runs[0]);
  expect(checks).toMatchObject({
    "Known currency": { kind: "validity", column: "currency", status: "fail", passed: 99, failed: 1 },
    "missing_count(email) < 5": { kind: "completeness", status: "pass", passed: 98, failed: 2 },
    "missing_percent(email) warn when > 1% fail when > 10%": { status: "warn", failed: 2 },
    "duplicate_count(order_id) = 0": { kind: "uniqueness", message: "Found 1 repeated value." },
    "freshness(ordered_at) < 1d": { kind: "freshness", status: "fail" },
    "values in (customer_id) must exist in customers (customer_id)": { kind: "consistency", failed: 10 },
    "Schema Check": { action: "warn", status: "warn" },
  });
  // A filter saw fewer rows than the table has.
  for (const name of ["missing_count(email) = 0 [euro]", "missing_count(amount) = 0 (filtered)"])
    expect(checks[name].passed).toBeUndefined();
});

test("the command's file and the Python API's give the same checks", async () => {
  const [file, api] = await Promise.all(
    ["3-mixed", "3-mixed-api"].map(async (name) => (await importAll(fixture(name))).runs),
  );
  for (const run of api)
    expect(file.find(({ dataset }) => dataset === run.dataset)).toMatchObject({
      ...run,
      id: expect.any(String),
      at: expect.any(Number),
    });
});

test("a crash that loses every check is an error on each table of the scan", async () => {
  const { runs } = await importAll(fixture("3-crash"));
  expect(byDataset(runs)).toEqual({ "orders@shop": { scan: "error" }, "customers@shop": { scan: "error" } });
  expect(runs[0].checks[0].message).toBe("A query of the scan failed (BinderException). No check was evaluated.");
});

test("a failed query is an error on its own table only", async () => {
  const { queries, logs } = JSON.parse(fixture("3-crash"));
  const { runs } = await importAll({ ...JSON.parse(fixture("3-mixed")), hasErrors: true, queries, logs });
  expect(runs.filter((run) => "scan" in statuses(run)).map(({ dataset }) => dataset)).toEqual(["orders@shop"]);
});

test("a check that Soda leaves out without a word is not green", async () => {
  const { runs } = await importAll({ ...JSON.parse(fixture("3-unevaluated")), hasErrors: false, logs: [] });
  expect(statuses(runs[0])).toEqual({ "row_count > 0": "pass", scan: "error" });
});

test.each(["3-down", "3-nothing"])("%s names no table, so it counts for those of the scan before", async (name) => {
  await expect(importAll(fixture(name))).rejects.toMatchObject({ needs: ["dataset"] });
  expect(byDataset((await importWith({ dataset: "orders" }, fixture(name))).runs)).toEqual({
    orders: { scan: "error" },
  });
  const { last } = await importAll(fixture("3-mixed"), fixture(name));
  expect(byDataset(last.batches[0].runs)).toMatchObject({
    "orders@shop": { scan: "error" },
    "customers@shop": { scan: "error" },
  });
});

test("a scan without a name that cannot connect counts for the tables of all such scans", async () => {
  const other = fixture("3-unevaluated").replaceAll("orders", "items");
  const { last } = await importAll(fixture("3-mixed"), other, fixture("3-down"));
  expect(Object.keys(byDataset(last.batches[0].runs))).toEqual(["orders@shop", "customers@shop", "shop", "items@shop"]);
});

test("a Soda 4 contract's checks are named by their paths", async () => {
  const { runs } = await importAll(fixture("4-mixed"));
  expect(runs).toMatchObject([{ dataset: "main.orders", total: 100 }]);
  expect(byName(runs[0])).toMatchObject({
    "missing (email)": { status: "pass", passed: 98, failed: 2 },
    "missing.strict (email)": { action: "warn", status: "warn" },
    "invalid (currency)": { description: "Known currency", status: "fail", failed: 1 },
    duplicate: { kind: "uniqueness", failed: 1 },
  });
  expect((await importAll(fixture("4-filter"))).runs[0].total).toBeUndefined();
});

test.each([
  [fixture("4-crash"), { "missing (no_such_column)": "error", row_count: "error" }],
  [fixture("4-down"), { "contract verification": "error" }],
  [fixture("4-nothing"), { "contract verification": "error" }],
  [fixture("4-filter").replace('"pass"', '"excluded"'), { row_count: "skipped", "contract verification": "error" }],
])("a Soda 4 verification that evaluated nothing is never green (%#)", async (text, expected) => {
  expect(byDataset((await importAll(text)).runs)).toEqual({ "main.orders": expected });
});

test.each(["3-mixed", "3-crash", "4-mixed", "4-crash"])("no value of a row leaves %s", async (name) => {
  const text = fixture(name).replaceAll("Binder Error", "Could not convert 'private-coin'");
  expect(text).toMatch(/private|7654321/);
  expect(JSON.stringify((await importAll(text)).last)).not.toMatch(/private|7,?654,?321|2025-03-01/);
});

test("Soda's other files are refused as what they are", async () => {
  expect(await refusal(readFixture("soda/checks.yml"))).toMatch(/a file of Soda checks/);
  expect(await refusal(readFixture("soda/contract.yml"))).toMatch(/a Soda contract/);
  expect(await refusal("[16:29:01] Soda Core 3.5.6\n[16:29:02] Scan summary:\n")).toMatch(/what Soda prints/);
});

for (const { path, expected } of samplesIn("soda").filter(({ path }) => path.endsWith(".json"))) {
  test(`${path} gives the counts taken from it independently`, async () => {
    const { runs } = await importAll(readSample(path));
    const { error = 0, ...outcomes } = tally(runs.flatMap(({ checks }) => checks.map(({ status }) => status)));
    expect([outcomes, error > 0]).toEqual([expected.outcomes, expected.hasErrors]);
  });
}
