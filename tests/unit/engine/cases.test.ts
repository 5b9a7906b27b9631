// Inputs on which other tools have given wrong answers.
import { afterEach, describe, expect, test, vi } from "vitest";
import { declaredTypes, ledger, loadTable, MAIN_FORMATS, newSite } from "../../support/engine";

afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllEnvs();
});

const WAYS = MAIN_FORMATS.flatMap((format) => ["declared", "undeclared"].map((types) => [format, types]));

describe.each(WAYS)("%s with %s types", (format, types) => {
  function load(table, contract) {
    const columns = types === "declared" ? declaredTypes(table) : {};
    for (const [name, column] of Object.entries(contract.columns ?? {}))
      columns[name] = { ...columns[name], ...column };
    return loadTable(format, table, { ...contract, columns });
  }

  test("NULL fails a condition, and numbers are not compared as text", async () => {
    const rows = [
      [5, 9],
      [2, 4],
      [7, null],
      [9, 10],
    ];
    const { checks } = await load(
      { types: { low: "integer", high: "integer" }, rows },
      { expectations: [{ name: "ordered", condition: "high > low" }] },
    );
    expect(checks.ordered).toMatchObject({ status: "warn", passed: 3, failed: 1 });
  });

  test("one bad row in 25,000 fails, and is not rounded to 0%", async () => {
    const rows = Array.from({ length: 25_000 }, (_, index) => [index === 24_000 ? -1 : index]);
    const { checks, stopped } = await load(
      { types: { amount: "integer" }, rows },
      { expectations: [{ name: "positive", condition: "amount >= 0", tolerate: "0%", action: "fail" }] },
    );
    expect(checks.positive).toMatchObject({ status: "fail", message: "1 failing row of 25,000 (0.004%)." });
    expect(stopped).toBe(true);
  });

  test("an empty input has no rates, and its row count decides", async () => {
    const { broken, rows, checks } = await load(
      { types: { id: "bigint", day: "date" }, rows: [] },
      {
        columns: { id: { unique: true, required: true, min: 0 }, day: {} },
        expectations: [{ name: "recent", condition: "id > 0 AND day > DATE '2020-01-01'", action: "drop" }],
        maxDropRate: "5%",
        rowCount: { min: 1 },
      },
    );
    expect(broken).toEqual({ row_count: "fail" });
    expect(rows).toEqual(ledger(0, 0, 0, 0));
    expect(checks.drop_rate.message).toBe("There are no rows, so there is no rate.");
  });

  test("unique fails the surplus rows, says so, and keeps the first of each", async () => {
    const { checks, accepted } = await load(
      { types: { code: "text", line: "integer" }, rows: [..."xxyyyz"].map((code, index) => [code, index + 1]) },
      { expectations: [{ name: "once", unique: "code", action: "drop" }] },
    );
    expect(checks.once).toMatchObject({ failed: 3, message: "3 surplus rows of 6 (50%)." });
    expect(accepted).toEqual([
      ["x", "1"],
      ["y", "3"],
      ["z", "6"],
    ]);
  });

  test("columns with capitals and spaces are checked", async () => {
    const { broken } = await load(
      {
        types: { shipTo: "text", "unit price": "integer" },
        rows: [
          ["a", null],
          [null, 2],
          ["c", 3],
        ],
      },
      { columns: { shipTo: { required: true }, "unit price": { required: true } } },
    );
    expect(broken).toEqual({ shipTo_required: "warn 1", "unit price_required": "warn 1" });
  });

  test("a sum past 64 bits keeps every digit", async () => {
    const sum = (name, min) => ({ name, measure: "sum(n)", min });
    const { checks } = await load(
      { types: { n: "bigint" }, rows: [["9223372036854775807"], ["9223372036854775807"]] },
      { expectations: [sum("exact", "18446744073709551614"), sum("one_more", "18446744073709551615")] },
    );
    expect(checks.exact).toMatchObject({ status: "pass", message: "sum(n) is 18446744073709551614." });
    expect(checks.one_more.status).toBe("warn");
  });

  test("NaN is in no range", async () => {
    const { broken } = await load(
      {
        types: { id: "integer", x: "double" },
        rows: [1, 3, "NaN", "Infinity", "-Infinity", null].map((x, id) => [id, x]),
      },
      {
        expectations: [
          { name: "at_least", column: "x", min: 0 },
          { name: "at_most", column: "x", max: 5 },
          { name: "largest", measure: "max(x)", min: 0 },
        ],
      },
    );
    expect(broken).toEqual({ at_least: "warn 2", at_most: "warn 2", largest: "warn" });
  });

  test("an OR in a where does not escape it", async () => {
    const rows = [
      ["Mon", 1, null, 5],
      ["Mon", null, 1, -5],
      ["Sun", null, 1, -5],
      ["Mon", null, null, -5],
    ];
    const where = "day = 'Mon' AND (a IS NOT NULL OR b IS NOT NULL)";
    const { checks, quarantine } = await load(
      { types: { day: "text", a: "integer", b: "integer", n: "integer" }, rows },
      {
        expectations: [
          { name: "positive", where, condition: "n > 0 OR n IS NULL -- a comment", action: "quarantine" },
          { name: "once", where: "a IS NOT NULL OR b IS NULL", unique: "b" },
        ],
      },
    );
    expect(checks.positive).toMatchObject({ passed: 1, failed: 1 });
    expect(checks.once.failed).toBe(0);
    expect(quarantine.map(({ values }) => values.day)).toEqual(["Mon"]);
  });

  test.each([
    ["2027-01-02T20:30:00+09:00", "pass", "The newest row is 30 minutes old."],
    ["2027-01-02T12:35:00Z", "pass", "The newest row is 35 minutes ahead of the clock."],
    ["2027-01-02T19:30:00+09:00", "fail", "The newest row is 1 hour old; the limit is 1 hour."],
  ])("freshness of %s at noon UTC, on a host in Tokyo", async (newest, status, message) => {
    vi.stubEnv("TZ", "Asia/Tokyo");
    vi.useFakeTimers({ toFake: ["Date"], now: new Date("2027-01-02T12:00:00Z") });
    const { checks, stopped } = await load(
      { types: { ts: "timestamptz" }, rows: [["2027-01-01T00:00:00Z"], [newest]] },
      { freshness: { column: "ts", within: "1h" } },
    );
    expect(checks.freshness).toMatchObject({ status, message });
    expect(stopped).toBe(false);
  });

  test("a key is required and unique", async () => {
    const rows = [
      ["A", 1],
      ["A", 2],
      ["B", 1],
      ["A", 1],
      [null, 3],
    ];
    const result = await load({ types: { order: "text", line: "integer" }, rows }, { key: ["order", "line"] });
    expect(result.rows).toEqual(ledger(5, 3, 0, 2));
    expect(result.quarantine.map(({ reasons }) => reasons)).toEqual([["unique_key"], ["order_required"]]);
  });
});

test.each(["duckdb", "view"])("an audit of a %s removes nothing, so every action but warn fails", async (format) => {
  const site = newSite();
  const source = await site.save({ types: { id: "integer" }, rows: [[1], [1], [-2]] }, format);
  const rule = (action) => ({ name: action, condition: "id > 0", action });
  const result = await site.check({ source, key: "id", expectations: ["warn", "drop", "fail"].map(rule) });
  expect(result).toMatchObject({ mode: "audit", total: 3, outcome: "badData", quarantine: [] });
  expect(result.broken).toEqual({ unique_key: "fail 1", warn: "warn 1", drop: "fail 1", fail: "fail 1" });
  expect(result.rows).toBeUndefined();
});
