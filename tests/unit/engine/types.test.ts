import { expect, test, vi } from "vitest";
import { declaredTypes, FORMATS, loadTable, loadText, MAIN_FORMATS } from "../../support/engine";

/** What each text becomes, or null where it breaks its row. */
async function readAs(type, texts, contract = {}, format = "csv") {
  const table = { types: { id: "integer", value: "text" }, rows: texts.map((text, id) => [id, text]) };
  const { accepted, quarantine } = await loadTable(format, table, {
    ...contract,
    columns: { id: {}, value: { type } },
  });
  const read = new Map(accepted.map(([id, value]) => [texts[id], value]));
  expect(quarantine.map(({ values }) => values.value)).toEqual(texts.filter((text) => !read.has(text)));
  return Object.fromEntries(texts.map((text) => [text, read.get(text) ?? null]));
}

const misfits = (...texts) => Object.fromEntries(texts.map((text) => [text, null]));

const READINGS = {
  integer: {
    "7": "7",
    "+7": "7",
    " 7 ": "7",
    "7.0": "7",
    "007": "7",
    ...misfits("1.5", "2147483648", "1e3", "0x10", "1_000", "-", ".", "true"),
  },
  bigint: { "-9223372036854775808": "-9223372036854775808", ...misfits("9223372036854775808", "9.00719925474099E+15") },
  "decimal(5,2)": {
    "1.5": "1.50",
    ".5": "0.50",
    "1.500": "1.50",
    "1e-2": "0.01",
    "1.2345E+02": "123.45",
    "(5.25)": "-5.25",
    "5.25-": "-5.25",
    ...misfits("1.505", "1000", "1e-3", "1.2E+02", "1.2345E+01", "(-5)", "NaN", "$5"),
  },
  double: { "1e3": "1000.0", NaN: "nan", "-Infinity": "-inf", ...misfits("1e999", "1_0", "abc") },
  boolean: { true: "true", FALSE: "false", "1": "true", no: "false", ...misfits("2", "maybe") },
  date: {
    "2026-02-28": "2026-02-28",
    "2026/2/3": "2026-02-03",
    "2026-02-28 00:00:00": "2026-02-28",
    ...misfits("2026-02-30", "2026-02-28 10:00:00", "infinity", "epoch"),
  },
  timestamp: {
    "2026-01-02T20:30:00+09:00": "2026-01-02 11:30:00+00",
    "2026-01-02 20:30+09:00": "2026-01-02 11:30:00+00",
    "2026-01-02T20:30:00.123456Z": "2026-01-02 20:30:00.123456+00",
    "2026-01-02 8:30 PM": "2026-01-02 20:30:00+00",
    "2026-01-02 20:30:00 UTC": "2026-01-02 20:30:00+00",
    "2026-01-02": "2026-01-02 00:00:00+00",
    ...misfits(
      "2026-01-02 25:00:00",
      "2026-01-02 20:30:00 EST",
      "2026-01-02 20:30:00+09:00Z",
      "1767385800",
      "infinity",
    ),
  },
};

test.each(
  Object.keys(READINGS).flatMap((type) => [
    [type, "csv"],
    [type, "parquet"],
  ]),
)("text is a %s exactly or breaks its row, in %s", async (type, format) => {
  expect(await readAs(type, Object.keys(READINGS[type]), {}, format)).toEqual(READINGS[type]);
});

test.each(FORMATS)("%s keeps every digit, in accepted and in quarantined rows", async (format) => {
  const row = ["9007199254740993", "12345678901234567890.123456789012345678"];
  const table = {
    types: { id: "bigint", amount: "decimal(38,18)" },
    rows: [row, row, ["9007199254740992", "0.000000000000000001"]],
  };
  const { accepted, quarantine } = await loadTable(format, table, { key: "id", columns: declaredTypes(table) });
  expect(accepted).toEqual([row, table.rows[2]]);
  expect(quarantine.map(({ values }) => values)).toEqual([{ id: row[0], amount: row[1] }]);
});

test("a 128-bit integer is published with every digit", async () => {
  const rows = [["123456789012345678901234567890123"]];
  expect((await loadTable("duckdb", { types: { n: "hugeint" }, rows }, {})).accepted).toEqual(rows);
});

test.each(["parquet", "duckdb"])("a retyped column of %s warns, and its values are not rounded", async (format) => {
  const table = {
    types: { n: "double", wide: "bigint" },
    rows: [
      [1, 1],
      [1.5, 2],
      [3, 2 ** 40],
    ],
  };
  const { checks, accepted, quarantine } = await loadTable(format, table, {
    columns: { n: { type: "integer" }, wide: { type: "integer" } },
  });
  expect(checks.no_retyped_columns).toMatchObject({ status: "warn", message: "Retyped: n (double, not integer)." });
  expect(accepted).toEqual([["1", "1"]]);
  expect(quarantine.map(({ reasons, values }) => [reasons, values.n])).toEqual([
    [["n_type"], "1.5"],
    [["wide_type"], "3"],
  ]);
});

test.each(MAIN_FORMATS)(
  "times in %s are read and judged in the contract's zone, across daylight saving",
  async (format) => {
    vi.stubEnv("TZ", "Asia/Tokyo");
    const rows = [["2026-03-29 00:30:00"], ["2026-03-29 03:30:00"], ["2026-10-25 23:30:00"]];
    const { accepted, broken } = await loadTable(
      format,
      { types: { ts: "timestamp" }, rows },
      {
        timezone: "Europe/Paris",
        columns: { ts: { type: "timestamp", min: "2026-03-29 00:30:00" } },
        expectations: [{ name: "march_29", condition: "CAST(ts AS DATE) = '2026-03-29'" }],
      },
    ).finally(vi.unstubAllEnvs);
    expect(accepted.flat()).toEqual(["2026-03-28 23:30:00+00", "2026-03-29 01:30:00+00", "2026-10-25 22:30:00+00"]);
    expect(broken).toEqual({ march_29: "warn 1" });
  },
);

test("a value that does not fit is not also missing, and source.nulls names the other spellings of none", async () => {
  const { quarantine } = await loadText("id,n\n1,abc\n2,N/A\n3, \n", {
    source: { nulls: ["N/A"] },
    columns: { id: {}, n: { type: "integer", required: true } },
  });
  expect(quarantine.map(({ reasons }) => reasons)).toEqual([["n_type"], ["n_required"], ["n_required"]]);
});

test("one row far in the future does not keep a dead table fresh", async () => {
  const { checks } = await loadText("ts\n2020-01-01\n2999-01-01\n", { freshness: { column: "ts", within: "26h" } });
  expect(checks.freshness).toMatchObject({ status: "fail", message: expect.stringContaining("ahead of the clock") });
});
