// What every engine and every format must answer alike. Many are inputs on which other tools have been wrong.
import { expect, onTestFinished, test, vi } from "vitest";
import { declaredTypes, ledger } from "./engine";

export const ITEMS = {
  types: { id: "bigint", code: "text", amount: "decimal(8,2)", day: "date" },
  rows: [
    [1, "AB", "0.50", "2026-01-01"],
    [2, "ABC", "9.00", "2026-01-02"],
    [3, "ab", "10.00", "2026-01-03"],
    [4, "xABx", "100.01", "2025-12-31"],
    [5, null, null, null],
  ],
};

/** `loadTable({ types, rows }, contract)` stores the table and runs the contract on it as a load. */
export function conformance(loadTable, declaresTypes = true) {
  function load(table, contract) {
    const columns = declaresTypes ? declaredTypes(table) : {};
    for (const [name, column] of Object.entries(contract.columns ?? {}))
      columns[name] = { ...columns[name], ...column };
    return loadTable(table, { ...contract, columns });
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
    const rows = Array.from({ length: 25_000 }, (_, index) => [index === 24_000 ? -1 : 1]);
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
    expect(accepted.sort()).toEqual([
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
          { name: "total", measure: "sum(x)", min: 0 },
        ],
      },
    );
    expect(broken).toEqual({ at_least: "warn 2", at_most: "warn 2", total: "warn" });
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
    ["2027-01-02 20:30:00+09:00", "pass", "The newest row is 30 minutes old."],
    ["2027-01-02 12:35:00Z", "pass", "The newest row is 35 minutes ahead of the clock."],
    ["2027-01-02 19:30:00+09:00", "fail", "The newest row is 1 hour old; the limit is 1 hour."],
  ])("freshness of %s at noon UTC, on a host in Tokyo", async (newest, status, message) => {
    onTestFinished(() => void vi.useRealTimers().unstubAllEnvs());
    vi.stubEnv("TZ", "Asia/Tokyo");
    vi.useFakeTimers({ toFake: ["Date"], now: new Date("2027-01-02T12:00:00Z") });
    const { checks, stopped } = await load(
      { types: { ts: "timestamptz" }, rows: [["2027-01-01 00:00:00Z"], [newest]] },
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
    expect(result.quarantine.map(({ reasons }) => reasons).sort()).toEqual([["order_required"], ["unique_key"]]);
  });

  test("shorthands include their bounds and pass NULL", async () => {
    const { broken } = await load(ITEMS, {
      expectations: [
        { name: "allowed", column: "code", allowed: ["AB", "ABC"] },
        { name: "allowed_ids", column: "id", allowed: [1, 2, 3, 4] },
        { name: "range", column: "amount", min: 9, max: 100 },
        { name: "unrounded", column: "id", min: 1.4 },
        { name: "days", column: "day", min: "2026-01-01", max: "2026-01-02" },
        { name: "pattern", column: "code", pattern: "AB|ab" },
        { name: "length", column: "code", minLength: 3, maxLength: 3 },
        { name: "required", column: "amount", required: true },
      ],
    });
    expect(broken).toEqual({
      allowed: "warn 2",
      allowed_ids: "warn 1",
      range: "warn 2",
      unrounded: "warn 1",
      days: "warn 2",
      pattern: "warn 2",
      length: "warn 3",
      required: "warn 1",
    });
  });

  test("a row is counted once, as quarantined before dropped, with every reason", async () => {
    const result = await load(ITEMS, {
      expectations: [
        { name: "not_1_or_2", condition: "id > 2", action: "drop" },
        { name: "not_2_or_3", condition: "id NOT IN (2, 3)", action: "quarantine" },
        { name: "odd", condition: "id % 2 = 1" },
      ],
    });
    expect(result.rows).toEqual(ledger(5, 2, 1, 2));
    expect(result.quarantine.map(({ reasons }) => reasons).sort()).toEqual([
      ["not_1_or_2", "not_2_or_3", "odd"],
      ["not_2_or_3"],
    ]);
    expect(result.accepted.map(([id]) => id).sort()).toEqual(["4", "5"]);
    expect(result.outcome).toBe("ok");
  });

  test("fail expectations, measures and queries judge the rows that remain", async () => {
    const { broken, checks } = await load(ITEMS, {
      expectations: [
        { name: "large", condition: "id > 2", action: "drop" },
        { name: "divides", condition: "10 / (id - 1) > 0", action: "fail" },
        { name: "total", measure: "sum(amount)", min: "110.01", max: "110.01", action: "fail" },
        { name: "mean", measure: "avg(id)", where: "code IS NOT NULL", max: 3 },
        { name: "pairs", query: "SELECT * FROM data a, items b WHERE a.id = b.id + 1;" },
      ],
    });
    expect(broken).toEqual({ large: "warn 2", mean: "warn", pairs: "warn 2" });
    expect(checks.divides.passed).toBe(3);
    expect(checks.mean.message).toBe("avg(id) is 3.5; it should be at most 3.");
  });

  test("a tolerance is met exactly, within the rule's where", async () => {
    const rule = (name, tolerate, where?) => ({ name, tolerate, where, condition: "id > 2" });
    const { broken } = await load(ITEMS, {
      expectations: [
        rule("two", 2),
        rule("one", 1),
        rule("share", "40%"),
        rule("less", "39.99%"),
        rule("scoped", "40%", "id < 5"),
      ],
    });
    expect(broken).toEqual({ two: "pass 2", one: "warn 2", share: "pass 2", less: "warn 2", scoped: "warn 2" });
  });
}
