import { describe, expect, test } from "vitest";
import { conformance, ITEMS } from "../support/conformance";
import { loadTable, newSite } from "../support/engine";
import { check, tablesIn } from "../support/pushdown";
import { ENGINES, withScratchSchema } from "../support/warehouses";

const NO = "does not fit";

/** For each type, texts as a staging table holds them, and the value of each. */
const SPELLINGS = {
  integer: {
    "7": "7",
    " -7 ": "-7",
    "+07": "7",
    "7.00": "7",
    "1 200": "1200",
    "(5)": "-5",
    "5-": "-5",
    "1.5": NO,
    "2147483647": "2147483647",
    "2147483648": NO,
    "1.2E1": "12",
    "-": NO,
    "0x1F": NO,
    "1_0": NO,
    "١": NO,
    " ": null,
  },
  bigint: {
    "9223372036854775807": "9223372036854775807",
    "-9223372036854775808": "-9223372036854775808",
    "9223372036854775808": NO,
    ["9".repeat(60)]: NO,
    "1.23E+15": NO,
    "7\n": NO,
  },
  "decimal(6,2)": {
    "1.5": "1.50",
    ".5": "0.50",
    "5.": "5.00",
    "1.500": "1.50",
    "1.005": NO,
    "9999.99": "9999.99",
    "10000": NO,
    "1e-02": "0.01",
    "1e-03": NO,
    $5: NO,
    NaN: NO,
    ".": NO,
  },
  double: {
    "0.1": "0.1",
    "-2.5e-3": "-0.0025",
    "1e999": NO,
    nan: "NaN",
    "-inf": "-Infinity",
    "1d": NO,
    abc: NO,
    ".": NO,
  },
  boolean: { TRUE: "true", " no": "false", "1": "true", "2": NO, on: NO },
  date: {
    "2024-02-29": "2024-02-29",
    "2026-02-29": NO,
    "1900-02-29": NO,
    "2026/3/4": "2026-03-04",
    "2026-03-04T00:00:00Z": "2026-03-04",
    "2026-03-04 08:00": NO,
    "2026-04-31": NO,
    "03/04/2026": NO,
    today: NO,
  },
  timestamp: {
    "2026-03-04 08:00:00": "2026-03-04T07:00:00.000Z",
    "2026-07-04T08:00": "2026-07-04T06:00:00.000Z",
    "2026-03-04T20:30:00+09:00": "2026-03-04T11:30:00.000Z",
    "2026-03-04 20:30 -0130": "2026-03-04T22:00:00.000Z",
    "2026-03-04 08:00:00.9999999 UTC": "2026-03-04T08:00:00.999Z",
    "2026-03-04": "2026-03-03T23:00:00.000Z",
    "2026-03-04 25:00:00": NO,
    now: NO,
  },
};

const TEXTS = [
  "abc",
  "ABC",
  "a\nc",
  "abc\n",
  "123",
  "١٢٣",
  "é",
  "É",
  "a b",
  "a&b",
  "a.c",
  "[a]",
  `it's \\ \${x}`,
  "😀",
];

/** The texts that each pattern matches. */
const PATTERNS = {
  "a.c": ["abc", "a.c"],
  "(?s)a.c": ["abc", "a\nc", "a.c"],
  "^abc$": ["abc"],
  "(?i)abc|é": ["abc", "ABC", "é", "É"],
  "\\d+": ["123"],
  "\\w+": ["abc", "ABC", "123"],
  "[[:upper:]\\d]+": ["ABC", "123"],
  "a\\b.b": ["a b", "a&b"],
  "a[&&x]b|[[]a\\]": ["a&b", "[a]"],
  "\\Qa.c\\E|\\x{e9}": ["é", "a.c"],
  "(?P<one>\\S)": ["é", "É", "😀"],
  "it's \\\\ \\$\\{x\\}": [`it's \\ \${x}`],
};

describe.each(["duckdb", ...ENGINES])("%s", (engine) => {
  const { save, load } =
    engine === "duckdb"
      ? { save: undefined, load: (table, contract) => loadTable("duckdb", table, contract) }
      : tablesIn(withScratchSchema(engine));
  // DuckDB's own run of these is among the unit tests.
  if (engine !== "duckdb") conformance(load);

  test("text fits a type exactly or not at all", async () => {
    const types = Object.keys(SPELLINGS);
    const cases = types.flatMap((type, column) =>
      Object.entries(SPELLINGS[type]).map(([text, value]) => ({ column, text, value })),
    );
    const rows = cases.map(({ column, text }, id) => [
      id,
      ...types.map((_, index) => (index === column ? text : null)),
    ]);
    const { quarantine } = await load(
      { types: { id: "integer", ...Object.fromEntries(types.map((_, index) => [`c${index}`, "text"])) }, rows },
      {
        timezone: "Europe/Paris",
        columns: Object.fromEntries(types.map((type, index) => [`c${index}`, { type }])),
        expectations: [{ name: "all", condition: "id < 0", action: "quarantine" }],
      },
    );
    const found = quarantine
      .sort((a, b) => a.values.id - b.values.id)
      .map(({ reasons, values }) => {
        const { column, text } = cases[values.id];
        const value = values[`c${column}`];
        if (reasons.includes(`c${column}_type`)) return { column, text: value, value: NO };
        const spelt = {
          timestamp: () => new Date(value.replace(/([+-]\d\d)$/, "$1:00")).toISOString(),
          double: () => String(Number(value.replace(/inf$/, "Infinity"))),
        };
        return { column, text, value: spelt[types[column]]?.() ?? value };
      });
    expect(found).toEqual(cases);
  });

  test("a stored number or time fits a narrower type only without rounding", async () => {
    const { quarantine, accepted } = await load(
      {
        types: { a: "bigint", b: "decimal(10,3)", c: "double", d: "timestamp", e: "real" },
        rows: [
          [1, "1.500", "0.1", "2026-03-04 00:00:00", "0.1"],
          [2 ** 31, "1.505", "0.125", "2026-03-04 00:00:01", "0.2"],
          [3, "10000.000", "NaN", null, "0.1"],
        ],
      },
      {
        columns: {
          a: "integer",
          b: "decimal(6,2)",
          c: "decimal(6,2)",
          d: "date",
          e: { max: 0.1, action: "quarantine" },
        },
        schema: { retyped: "ignore" },
      },
    );
    expect(quarantine.map(({ reasons }) => String(reasons)).sort()).toEqual([
      "a_type,b_type,c_type,d_type,e_range",
      "b_type,c_type",
    ]);
    expect(accepted.map((row) => row.slice(0, 4))).toEqual([["1", "1.50", "0.10", "2026-03-04"]]);
  });

  test("a source's decimal mark, date format and nulls are read", async () => {
    const { quarantine, accepted } = await load(
      {
        types: { n: "text", day: "text" },
        rows: [
          ["1.234,5", "03/04/2026"],
          ["N/A", "2026-12-31"],
          ["1.5", "31/04/2026"],
        ],
      },
      {
        source: { decimal: ",", dateFormat: "DD/MM/YYYY", nulls: ["N/A"] },
        columns: { n: "decimal(8,2)", day: "date" },
      },
    );
    expect(accepted.sort()).toEqual([
      [null, "2026-12-31"],
      ["1234.50", "2026-04-03"],
    ]);
    expect(quarantine).toMatchObject([{ reasons: ["n_type", "day_type"], values: { n: "1.5", day: "31/04/2026" } }]);
  });

  test("patterns, lengths and the order of text mean the same", async () => {
    const patterns = Object.keys(PATTERNS);
    const { quarantine } = await load(
      { types: { id: "integer", word: "text" }, rows: TEXTS.map((text, id) => [id, text]) },
      {
        expectations: [
          { name: "all", condition: "id < 0", action: "quarantine" },
          { name: "short", column: "word", maxLength: 1 },
          { name: "early", column: "word", below: "a" },
          { name: "listed", column: "word", allowed: [TEXTS[12]] },
          ...patterns.map((pattern, index) => ({ name: `p${index}`, column: "word", pattern })),
        ],
      },
    );
    const passing = (name) =>
      TEXTS.filter((text) => quarantine.some(({ values, reasons }) => values.word === text && !reasons.includes(name)));
    expect(Object.fromEntries(patterns.map((pattern, index) => [pattern, passing(`p${index}`)]))).toEqual(PATTERNS);
    expect(["short", "early", "listed"].map(passing)).toEqual([["é", "É", "😀"], ["ABC", "123", "[a]"], [TEXTS[12]]]);
  });

  test("a rule that throws or does not parse is an error of its own, and quotes no value", async () => {
    const result = await load(ITEMS, {
      expectations: [
        { name: "throws", condition: "CAST(code AS INTEGER) > 0", where: "id = 4" },
        { name: "out_of_scope", condition: "CAST(code AS INTEGER) > 0", where: "id > 5" },
        { name: "typo", condition: "amout > 1" },
        { name: "escapes", condition: "id > 9) OR (true" },
        { name: "other", condition: "id > 1", action: "drop" },
      ],
    });
    expect(result.broken).toEqual({ throws: "error", typo: "error", escapes: "error", other: "warn 1" });
    expect(result.checks.typo.message).toContain("amout");
    expect(result.accepted).toHaveLength(4);
    expect(JSON.stringify(result.run)).not.toContain("xABx");
  });

  test("an audit removes nothing, so every action but warn fails", async () => {
    const site = newSite();
    const store = (table, name) => save?.(table) ?? site.save(table, "duckdb", name);
    const source = await store({ types: { id: "integer" }, rows: [[1], [1], [-2], [-2], [-2], [65], [null]] }, "a");
    const references = {
      ...(await store({ types: { n: "text" }, rows: [["1"], ["01"], ["x"], [null]] }, "b")),
      column: "n",
    };
    const rule = (action) => ({ name: action, column: "id", min: 0, action });
    const result = await check(
      { source, key: "id", columns: { id: { references } }, expectations: ["warn", "drop", "fail"].map(rule) },
      {},
      site,
    );
    expect(result).toMatchObject({ mode: "audit", total: 7, outcome: "badData", quarantine: [] });
    expect(result.broken).toEqual({
      id_required: "fail 1",
      id_reference: "warn 4",
      unique_key: "fail 3",
      warn: "warn 3",
      drop: "fail 3",
      fail: "fail 3",
    });
  });
});
