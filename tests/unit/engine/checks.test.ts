import { describe, expect, test } from "vitest";
import { ITEMS } from "../../support/conformance";
import { declaredTypes, heldIn, ledger, loadTable, loadText, MAIN_FORMATS, newSite } from "../../support/engine";

describe.each(MAIN_FORMATS)("%s", (format) => {
  const load = (contract) => loadTable(format, ITEMS, { columns: declaredTypes(ITEMS), ...contract });

  test("references find orphans in a source of any format", async () => {
    const site = newSite({ "days.csv": "Day,Code\n2026-01-01,AB\n2026-01-02,ab\n" });
    const ids = await site.save({ types: { n: "integer" }, rows: [[1], [2], [2], [null]] }, format, "ids");
    const { broken, checks } = await site.load({
      source: await site.save(ITEMS, format),
      columns: { ...declaredTypes(ITEMS), id: { type: "bigint", references: { ...ids, column: "n" } } },
      expectations: [
        { name: "pair", column: ["day", "code"], references: { path: "days.csv" } },
        { name: "no_file", column: "id", references: { path: "gone.csv" } },
        { name: "no_column", column: "id", references: { path: "days.csv" } },
      ],
    });
    expect(broken).toEqual({ id_reference: "warn 3", pair: "warn 3", no_file: "error", no_column: "error" });
    expect(checks.no_column.message).toBe('days.csv has no column named "id".');
  });

  test("a vanished column is a result, and the other checks still run", async () => {
    const { code, ...columns } = declaredTypes(ITEMS);
    const { broken, checks, outcome, stopped } = await load({
      columns: { ...columns, codes: { required: true } },
      expectations: [
        { name: "uses_it", condition: "codes <> ''" },
        { name: "other", condition: "id > 1" },
      ],
    });
    expect(broken).toEqual({
      no_missing_columns: "fail",
      no_extra_columns: "warn",
      codes_required: "error",
      uses_it: "error",
      other: "warn 1",
    });
    expect(checks.codes_required.message).toBe('There is no column named "codes". Did you mean "code"?');
    expect({ outcome, stopped }).toEqual({ outcome: "badData", stopped: true });
  });

  test("a column that may be missing is published as NULL, and an extra one as it is", async () => {
    const { accepted, broken } = await load({
      columns: { note: { type: "integer", min: 0 }, id: { type: "bigint" } },
      schema: { missing: "warn", extra: "ignore" },
    });
    expect(broken).toEqual({ no_missing_columns: "warn", note_type: "skipped", note_range: "skipped" });
    expect(accepted[0]).toEqual([null, "1", "AB", "0.50", "2026-01-01"]);
  });

  test.each([
    ["warn", "ok", false],
    ["drop", "couldNotTell", true],
  ])("a %s rule that throws is an error of its own, and quotes no value", async (action, outcome, stopped) => {
    const throwing = [
      "CAST(code AS INTEGER) > 0",
      "error(code)",
      "timezone(code, now()) IS NULL",
      "strptime(code, '%Y') IS NULL",
    ];
    const result = await load({
      expectations: [
        ...throwing.map((condition, index) => ({ name: `t${index}`, condition, where: "id = 4", action })),
        { name: "out_of_scope", condition: "CAST(code AS INTEGER) > 0", where: "id > 5", action },
        { name: "other", condition: "id > 1" },
      ],
    });
    expect(result.broken).toEqual({ t0: "error", t1: "error", t2: "error", t3: "error", other: "warn 1" });
    expect(result).toMatchObject({ outcome, stopped });
    expect(JSON.stringify(result.run)).not.toContain("xABx");
  });
});

test.each([
  ["40%", false],
  ["39.9%", true],
])("two rows of five removed, with maxDropRate %s", async (maxDropRate, stopped) => {
  const result = await loadTable("csv", ITEMS, {
    maxDropRate,
    expectations: [{ name: "big", condition: "id > 2", action: "drop" }],
  });
  expect(result).toMatchObject({ stopped, rows: ledger(5, 3, 2, 0) });
});

test("a stopped load keeps a sample of 100 bad rows, with those that stopped it among them", async () => {
  const rows = Array.from({ length: 300 }, (_, id) => [id]);
  const result = await loadTable(
    "csv",
    { types: { id: "integer" }, rows },
    {
      expectations: [
        { name: "late", condition: "id >= 200", action: "quarantine" },
        { name: "not_last", condition: "id < 299", action: "fail" },
      ],
    },
  );
  expect(result.rows).toEqual(ledger(300, 100, 0, 200));
  expect(result.quarantine).toHaveLength(100);
  expect(heldIn(result).at(-1)).toBe("data.csv:300 not_last");
});

test("quarantine.keep limits the columns that are reported, a malformed line's text among them", async () => {
  const { quarantine } = await loadText("id,email\n,a@x.org\n2,b@x.org,more\n", {
    key: "id",
    quarantine: { keep: ["id"] },
  });
  expect(quarantine.map(({ values }) => values)).toEqual([{ id: null }, {}]);
});

test("a fault in a rule's own text is named", async () => {
  const { checks } = await loadTable("csv", ITEMS, {
    expectations: [
      { name: "regex", column: "code", pattern: "(" },
      { name: "syntax", condition: "id > > 1" },
      { name: "typo", condition: "amout > 1" },
    ],
  });
  expect(checks.regex.message).toContain("missing )");
  expect(checks.syntax.message).toContain("does not parse");
  expect(checks.typo.message).toBe('There is no column named "amout". Did you mean "amount"?');
});

test("a condition that does not give one value for each row is an error, and costs the others no row", async () => {
  const { broken, checks } = await loadText("id,tags\n1,a b\n2,\n", {
    expectations: [
      { name: "unnests", condition: "unnest(string_split(tags, ' ')) <> ''" },
      { name: "all_columns", condition: "COLUMNS(*) IS NOT NULL" },
      { name: "aggregate", condition: "count(*) > 5" },
      { name: "in_subquery", condition: "'a' IN (SELECT unnest(string_split(tags, ' ')))" },
      { name: "other", condition: "id > 2" },
    ],
  });
  expect(broken).toEqual({
    unnests: "error",
    all_columns: "error",
    aggregate: "error",
    in_subquery: "warn 1",
    other: "warn 2",
  });
  expect(checks.aggregate.message).toContain("use a measure");
});

test("a malformed line in a referenced file is an error, and makes no orphans", async () => {
  const { checks, stopped } = await newSite({ "data.csv": "id\n1\n", "ids.csv": "id,name\n1\n2,b\n" }).load({
    source: { path: "data.csv" },
    columns: { id: { references: { path: "ids.csv" }, action: "drop" } },
  });
  expect([checks.id_reference.message, stopped]).toEqual(["ids.csv has 1 malformed line.", true]);
});

test("a measure of a personal column is judged but not shown", async () => {
  const { checks } = await loadTable("csv", ITEMS, {
    columns: { ...declaredTypes(ITEMS), amount: { type: "decimal(8,2)", pii: true } },
    expectations: [
      { name: "most", measure: "max(amount)", max: 5 },
      { name: "filled", measure: "count(amount)", min: 5 },
    ],
  });
  expect(checks.most.message).toBe("max(amount) is out of range; it should be at most 5.");
  expect(checks.filled.message).toBe("count(amount) is 4; it should be at least 5.");
});

describe("an undeclared column of a text file", () => {
  test("is in a range by its number, and text is in none", async () => {
    const result = await loadText("n\n9\n10\nabc\n1000\n", {
      columns: { n: { min: 9, max: 100, action: "quarantine" } },
    });
    expect(heldIn(result)).toEqual(["data.csv:3 n_range", "data.csv:4 n_range"]);
  });

  test.each([
    ["low,high\n9,10\n1,2\nn/a,n/a\n", "high > low"],
    ["id,day\n1,03/04/2026\n2,01/02/2027\n", "day >= '2026-06-01'"],
  ])("is never put in order as text when it holds %j", async (text, condition) => {
    const { checks } = await loadText(text, { expectations: [{ name: "rule", condition }] });
    expect(checks.rule).toMatchObject({ status: "error", message: expect.stringContaining("Declare its type") });
  });

  test("is read with the source's settings, stays text for text functions, and is published as it came", async () => {
    const { broken, accepted } = await loadText("day;n;zip\n03/04/2026;1.200;01067\n01/02/2027;7;99084\n", {
      source: { dateFormat: "DD/MM/YYYY", decimal: "," },
      expectations: [
        { name: "late", condition: "day >= '2026-06-01'" },
        { name: "small", condition: "n < 1000" },
        { name: "text", condition: "n LIKE '%7' OR length(zip) = 5" },
        { name: "code", condition: "zip >= '01000'" },
      ],
    });
    expect(broken).toEqual({ late: "warn 1", small: "warn 1" });
    expect(accepted[0]).toEqual(["03/04/2026", "1.200", "01067"]);
  });
});
