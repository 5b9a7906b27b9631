import { expect, test } from "vitest";
import { readFixture, readSample, samplesIn } from "@/tests/support/samples";
import { importAll, importWith, refusal, statuses, tally } from "./harness";

const fixture = (name) => readFixture(`great-expectations/${name}`);
const validation = () => JSON.parse(fixture("1.25-store.json"));
const checksOf = (run) =>
  Object.fromEntries(run.checks.map((check) => [check.name.replace(" [orders_suite]", ""), check]));
const AT = "2025-03-02T10:00:00Z";

test("each expectation is a check with its kind, counts and severity", async () => {
  const { runs, last } = await importAll(validation());
  expect(runs).toMatchObject([{ dataset: "orders@shop", mode: "audit", total: 100 }]);
  expect(last.notes).toEqual(["13 results: 4 passed, 2 warned, 6 failed, 1 could not be evaluated."]);
  expect(checksOf(runs[0])).toMatchObject({
    "column_values_to_not_be_null (email)": {
      kind: "completeness",
      status: "pass",
      passed: 98,
      failed: 2,
      message: "98% of rows meet it, and 95% must.",
    },
    "column_values_to_match_regex (email)": {
      action: "warn",
      status: "warn",
      passed: 95,
      failed: 3,
      description: "Has an at sign",
    },
    "column_values_to_be_unique (order_id)": { kind: "uniqueness", action: "fail", status: "fail", failed: 2 },
    "column_values_to_be_between (amount): min_value, info": { status: "warn", failed: 1 },
    "column_values_to_be_between (amount): max_value": { status: "pass", failed: 0 },
    "column_mean_to_be_between (empty)": { kind: "accuracy", status: "fail" },
    "column_values_to_not_be_null (no_such_column)": {
      status: "error",
      message: expect.stringMatching(/\(\w+KeyError\)\.$/),
    },
  });
});

test("a validation is the same run however it was saved", async () => {
  const { runs } = await importAll(validation());
  const reversed = { ...validation(), results: validation().results.reverse() };
  const byIdentifier = { "ValidationResultIdentifier::orders_suite/x": validation() };
  const printed = fixture("1.25-printed.txt");
  for (const file of [
    fixture("1.25-validations.json"),
    printed,
    printed.replaceAll("\n", "\r\n"),
    reversed,
    byIdentifier,
  ]) {
    expect((await importAll(file)).runs).toEqual(runs);
  }
  expect(await refusal(printed.slice(0, 9000))).toMatch(/cut off/);
});

test("0.18 and 1.x name a check alike, whatever its thresholds", async () => {
  const [old] = (await importAll(fixture("0.18-checkpoint.json"))).runs;
  expect(tally(old.checks.map(({ status }) => status))).toEqual({ pass: 3, fail: 4, error: 1 });
  const [tuned] = (
    await importAll(
      JSON.stringify(validation())
        .replace('"mostly":0.95', '"mostly":0.5')
        .replace('"max_value":1000', '"max_value":7'),
    )
  ).runs;
  expect(statuses(tuned)).toEqual(statuses((await importAll(validation())).runs[0]));
  expect(Object.keys(checksOf(old)).filter((name) => !(name in checksOf(tuned)))).toEqual([
    "column_values_to_be_between (amount)",
  ]);
});

test("describe() needs a time, and its crashed rule is an error although it leaves exceptions out", async () => {
  await expect(importAll(fixture("1.25-describe.json"))).rejects.toMatchObject({
    needs: ["at"],
    message: "it has no time. Give --at.",
  });
  const { runs } = await importWith({ at: AT }, fixture("1.25-describe.json"));
  expect(runs).toMatchObject([{ dataset: "orders@shop", at: Date.parse(AT), total: 100 }]);
  expect(statuses(runs[0])["column_values_to_not_be_null (no_such_column)"]).toBe("error");
});

test("BOOLEAN_ONLY gives failures without counts, and no crashes", async () => {
  const results = validation()
    .results.slice(1)
    .map((each) => ({ ...each, result: {}, exception_info: undefined }));
  const [run] = (await importAll({ ...validation(), results })).runs;
  expect(tally(run.checks.map(({ status, failed }) => `${status} ${failed}`))).toEqual({
    "pass undefined": 4,
    "warn undefined": 2,
    "fail undefined": 6,
  });
});

test("the dataset is the table, or else the asset, and --dataset stands in for one", async () => {
  expect((await importAll(fixture("1.25-table.json"))).runs[0].dataset).toBe("main.orders");
  await expect(importAll(fixture("0.18-from-pandas.json"))).rejects.toMatchObject({ needs: ["dataset"] });
  for (const name of ["0.18-from-pandas.json", "1.25-table.json"]) {
    expect((await importWith({ dataset: "Sales.Orders" }, fixture(name))).runs[0].dataset).toBe("sales.orders");
  }
  await expect(importWith({ dataset: "x" }, [validation(), JSON.parse(fixture("1.25-table.json"))])).rejects.toThrow(
    /cannot stand for them all/,
  );
});

test("a partition's rows are not the table's size", async () => {
  const file = validation();
  file.meta.active_batch_definition.batch_identifiers = { year: 2025, month: 3, day: 1 };
  const [run] = (await importAll(file)).runs;
  expect([run.total, run.written]).toEqual([undefined, 100]);
});

test("a suite that checked nothing is an error, unless only its failures were asked for", async () => {
  const empty = { ...validation(), success: true, results: [] };
  expect(statuses((await importAll({ ...empty, statistics: {} })).runs[0])).toEqual({ "suite orders_suite": "error" });
  expect(statuses((await importAll(empty)).runs[0])).toEqual({ "other expectations [orders_suite]": "pass" });
});

test("Python's NaN and Infinity are read, and left alone inside text", async () => {
  const text = fixture("1.25-table.json")
    .replace('"suite_parameters": {}', '"suite_parameters": {"a": NaN, "b": -Infinity}')
    .replace("No refunds", "No NaN");
  expect((await importAll(text)).runs[0].checks.at(-1)).toMatchObject({ description: "No NaN", failed: 1 });
});

test.each(["1.25-store.json", "1.25-describe.json", "0.18-checkpoint.json", "0.18-from-pandas.json"])(
  "no value of a row leaves %s",
  async (name) => {
    const text = fixture(name).replaceAll("does not exist", "holds private-coin");
    expect(text).toMatch(/private.*7654321|7654321.*private/);
    expect(JSON.stringify((await importWith({ dataset: "x", at: AT }, text)).last)).not.toMatch(/private|7,?654,?321/);
  },
);

for (const { path, expected } of samplesIn("great-expectations")) {
  test(`${path} gives the counts taken from it independently`, async () => {
    const { runs } = await importWith({ dataset: "x", at: AT }, readSample(path));
    const checks = runs.flatMap((run) => run.checks);
    // That count reads the crash in describe() as a failure.
    const outcomes = checks.map(({ status }) => (status === "error" && path.includes("describe") ? "fail" : status));
    expect(runs).toHaveLength(expected.validations);
    expect(tally(outcomes)).toEqual(expected.outcomes);
    expect(checks.reduce((sum, { failed = 0 }) => sum + failed, 0)).toBe(expected.sum_unexpected_count);
  });
}
