import { expect, test } from "vitest";
import { parseRunRecords, parseRunsRequest } from "@/lib/importers/run-records";
import { readFixture } from "@/tests/support/samples";
import { importAll, refusal, statuses } from "./harness";

const base = { dataset: "Sales.`Orders`", id: "r1", at: "2025-03-01T02:00:00Z" };
const runOf = (record) => parseRunRecords([{ ...base, ...record }]).batches[0].runs[0];

test("a run that routes rows is a load, and any other is an audit", () => {
  expect(runOf({})).toMatchObject({ dataset: "sales.orders", mode: "audit", checks: [] });
  for (const record of [
    { rows: { received: 1, dropped: 0 } },
    { stopped: true },
    { quarantine: [] },
    { delivery: 7 },
  ]) {
    expect(runOf(record).mode).toBe("load");
  }
});

test("a check without a status takes it from its counts, action and mode", () => {
  const checks = [
    { name: "plain", failed: 1 },
    { name: "drops", action: "drop", failed: 1 },
    { name: "clean", action: "fail", failed: 0 },
  ];
  expect(statuses(runOf({ checks, mode: "load" }))).toEqual({ plain: "warn", drops: "warn", clean: "pass" });
  expect(statuses(runOf({ checks }))).toEqual({ plain: "warn", drops: "fail", clean: "pass" });
});

test("the same run gives the same JSON, however its record is written", () => {
  const one = runOf({ pipeline: "p", checks: [{ name: "a", failed: 1, passed: 2 }] });
  const other = runOf({ checks: [{ passed: "2", kind: null, failed: 1, name: "a" }], flow: null, pipeline: "p" });
  expect(JSON.stringify(other)).toBe(JSON.stringify(one));
});

test("quarantined values keep every digit, in a request and in JSON lines", async () => {
  const values = '{"id":9007199254740993,"price":12.50,"tags":[1.0,{"n":1e400}],"ok":true,"no":null,"__proto__":0.10}';
  const record = `{"dataset":"d","id":1,"at":"${base.at}","quarantine":[{"reasons":["r"],"values":${values}}]}`;
  const expected =
    '{"id":"9007199254740993","price":"12.50","tags":"[1.0,{\\"n\\":1e400}]","ok":"true","no":null,"__proto__":"0.10"}';
  const request = parseRunsRequest(`{"runs":[${JSON.stringify(base)},${record}]}`);
  expect(JSON.stringify(request.batches[0].runs[1].quarantine[0].values)).toBe(expected);
  const { runs } = await importAll(`${JSON.stringify(base)}\n${record}\n`);
  expect(JSON.stringify(runs[1].quarantine[0].values)).toBe(expected);
});

test("a value nested without end is refused, not a crash", async () => {
  const deep = `${"[".repeat(50_000)}${"]".repeat(50_000)}`;
  const record = `{"dataset":"d","id":1,"at":"${base.at}","quarantine":[{"reasons":["r"],"values":{"a":${deep}}}]}`;
  expect(await refusal(record)).toBe("line 1: the JSON is nested more than 500 levels deep");
});

test("parts add up to one run", async () => {
  const part = (name, failed, more) => ({
    ...base,
    part: name,
    rows: { received: 10, quarantined: failed },
    checks: [{ name: "c", action: "quarantine", passed: 10 - failed, failed }],
    quarantine: failed ? [{ reasons: ["c"], origin: `part ${name}` }] : [],
    ...more,
  });
  const { runs } = await importAll([
    part(10, 2),
    part(1, 0, { at: "2025-03-01T03:00:00Z" }),
    part(2, 1, { stopped: true }),
  ]);
  expect(runs).toMatchObject([
    {
      at: Date.parse("2025-03-01T03:00:00Z"),
      rows: { received: 30, accepted: 27, dropped: 0, quarantined: 3 },
      stopped: true,
      checks: [{ name: "c", status: "warn", passed: 27, failed: 3 }],
      quarantine: [{ origin: "part 2" }, { origin: "part 10" }],
    },
  ]);
});

test("environments never share a batch", () => {
  const { batches } = parseRunRecords([
    [base, { ...base, environment: "Dev" }],
    { runs: [{ ...base, environment: "dev" }] },
  ]);
  expect(batches.map(({ environment, runs }) => [environment, runs.length])).toEqual([
    [undefined, 1],
    ["dev", 2],
  ]);
});

test("owners, inputs and consumers become observed lineage", async () => {
  const { edges, datasets, definitions } = await importAll(readFixture("runs/payments.json"));
  expect(edges).toEqual([
    "pay.bronze.payments > pay.silver.payments",
    "pay.gold.takings > consumer:takings dashboard",
    "pay.silver.payments > pay.gold.takings",
  ]);
  expect(datasets).toContainEqual({ name: "pay.gold.takings", owner: "finance" });
  expect(definitions.map((definition) => definition.scope)).toEqual([undefined, undefined]);
});

test("a fault names its record and field", async () => {
  const rows = { received: 5, accepted: 3, dropped: 1 };
  expect(await refusal({ runs: [base, { ...base, rows }] })).toMatch(/^runs\[1\], rows: the ledger does not add up/);
  expect(await refusal(`${JSON.stringify(base)}\n\n{"dataset":"d","id":1}`)).toBe("line 3, at: is required");
  expect(await refusal({ ...base, at: "2999-01-01T00:00:00Z" })).toMatch(/over an hour ahead/);
});

test("a field beside `runs` is refused, since ignoring an environment would send tests to production", async () => {
  expect(await refusal({ environment: "dev", runs: [base] })).toMatch(/"environment" belongs in each run/);
});
