// Files as people save them, and as accidents leave them.
import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { FORMATS, heldIn, ledger, loadTable, loadText, newSite } from "../../support/engine";

const columns = { id: { type: "integer" }, unit_price: { type: "decimal(8,2)" }, day: { type: "date" }, city: {} };
const CLEAN = "id,unit_price,day,city\n1,1234.50,2026-04-03,Köln\n2,0.25,2026-04-13,Paris\n";
const ROWS = [
  ["1", "1234.50", "2026-04-03", "Köln"],
  ["2", "0.25", "2026-04-13", "Paris"],
];
const withDays = (first, second) => CLEAN.replace("2026-04-03", first).replace("2026-04-13", second);
const refusalOf = ({ checks, outcome, stopped }) =>
  outcome === "couldNotTell" && stopped ? checks.well_formed.message : "no refusal";

test.each([
  ["a byte-order mark and CRLF", `\ufeff${CLEAN.replaceAll("\n", "\r\n")}`],
  ["CR alone", CLEAN.replaceAll("\n", "\r")],
  ["mixed line endings", CLEAN.replace("Köln\n", "Köln\r\n")],
  ["semicolons and decimal commas", "id;unit_price;day;city\n1;1.234,50;03.04.2026;Köln\n2;0,25;13.04.2026;Paris"],
  ["a space after each comma", CLEAN.replaceAll(",", ", ")],
  ["grouped thousands", CLEAN.replace("1234.50", '"1,234.50"')],
  ["other headers", CLEAN.replace("id,unit_price,day", ' ID ,"Unit Price",Day')],
  ["blank and empty rows", `\n\n${CLEAN.replace("Köln\n", "Köln\n\n,,,\n  \n")}\n,,,\n`],
  ["a title", `Prices, April\nExported by hand,,,\n\n${CLEAN}`],
  ["a title in quotes over two lines", `"Prices\nApril",,,\n${CLEAN}`],
  ["a spreadsheet's sep line", `sep=,\n${CLEAN}`],
  ["empty columns at the end", CLEAN.replaceAll("\n", ",,\n")],
  ["a totals row", `${CLEAN}Total,1234.75,,\n,,,\n`],
  [
    "a totals row with a decimal comma and a currency",
    "id;unit_price;day;city\r\n1;1.234,50;03.04.2026;Köln\r\n2;0,25;13.04.2026;Paris\r\n;;;\r\nSumme:;1.234,75 €;;\r\n",
  ],
  ["the day first", withDays("03/04/2026", "13/04/2026")],
  ["the month first", withDays("4/3/2026", "4/13/2026")],
  ["months by name", withDays("3 Apr 2026", "13 Apr 2026")],
])("%s gives the same rows as a clean file", async (_, text) => {
  expect(await loadText(text, { columns })).toMatchObject({ accepted: ROWS, rows: ledger(2, 2, 0, 0), outcome: "ok" });
});

test.each([
  ["source.dateFormat", withDays("03/04/2026", "04/04/2026"), { dateFormat: "DD/MM/YYYY" }],
  ["source.dateFormat", withDays("03/04/26", "13/04/26"), { dateFormat: "DD/MM/YY" }],
  ["source.encoding", Buffer.from(CLEAN, "latin1"), { encoding: "windows-1252" }],
  ["source.encoding", Buffer.from(`\ufeff${CLEAN}`, "utf16le"), { encoding: "utf-16" }],
])("an ambiguous file is refused with %s, which settles it", async (setting, text, source) => {
  expect(refusalOf(await loadText(text, { columns }))).toContain(setting);
  expect((await loadText(text, { columns, source })).accepted[0]).toEqual(ROWS[0]);
});

test.each([
  ['id,n\n1,"1,200"\n2,7\n', "."],
  ["id;n\n1;1.200\n2;7\n", ","],
])("a mark that could group thousands is refused until source.decimal is set: %j", async (text, decimal) => {
  const columns = { id: {}, n: { type: "decimal(8,2)" } };
  expect(refusalOf(await loadText(text, { columns }))).toContain("source.decimal");
  expect((await loadText(text, { columns, source: { decimal } })).accepted[0]).toEqual(["1", "1200.00"]);
});

test('in a file of one column, "" is a row with no value and a blank line is none', async () => {
  const result = await loadText('id\n1\n""\n\n3\n"4"x\n\n', { columns: { id: { type: "integer", required: true } } });
  expect(result).toMatchObject({ accepted: [["1"], ["3"]], rows: ledger(4, 2, 0, 2) });
  expect(heldIn(result).sort()).toEqual(["data.csv:2 id_required", "data.csv:4 well_formed"]);
});

test("a stray spelling breaks its own row, and does not change how the others are read", async () => {
  const result = await loadText(
    'id,n,day\n1,10.00,2026-01-01\n2,"1,5",2026-01-02\n3,20.00,13/01/2026\n4,30.00,2026-01-04\n',
    {
      columns: { id: {}, n: { type: "decimal(8,2)" }, day: { type: "date" } },
    },
  );
  expect(heldIn(result)).toEqual(["data.csv:2 n_type", "data.csv:3 day_type"]);
});

test("semicolons do not rule out decimal points", async () => {
  const { accepted } = await loadText("id;n\n1;1.200\n2;0.125\n", { columns: { id: {}, n: { type: "decimal(8,3)" } } });
  expect(accepted).toEqual([
    ["1", "1.200"],
    ["2", "0.125"],
  ]);
});

describe("a last row that begins with Total", () => {
  const SALES = "brand,litres,city\nAral,5,Bonn\nshort\nEsso,7,Ulm\n";

  test("is quarantined if it has only numbers and gaps, but is not the sum of the others", async () => {
    const { rows, quarantine, notes } = await loadText(`${SALES}Total,13,\n`, {});
    expect({ rows, notes }).toEqual({ rows: ledger(4, 2, 0, 2), notes: ["a totals row that does not add up"] });
    expect(quarantine[1]).toEqual({ origin: "data.csv:4", reasons: ["well_formed"], values: { _line: "Total,13," } });
  });

  test.each([
    ["it is as full as the others", "Total,13,Metz\n", {}, 3],
    ["another row has the word", "Total,0,\nTotal,12,\n", {}, 4],
    ["the contract says so", "Total,12,\n", { keepTotals: true }, 3],
  ])("is a record if %s", async (_, end, source, accepted) => {
    expect(await loadText(SALES + end, { source })).toMatchObject({
      rows: ledger(accepted + 1, accepted, 0, 1),
      notes: [],
    });
  });
});

test.each([
  ["a,1\nb,2\nc,4\n,7\n", 3],
  ["a,1\nb,2\nc,4\n,8\n", 4],
  ["a,0\nb,0\nc,1\n,1\n", 4],
  ["a,1\n,2\nc,4\n,7\n", 4],
])("the only row without a first cell is left out if it is the sum of several above it: %j", async (lines, rows) => {
  expect((await loadText(`sku,units\n${lines}`, {})).rows).toEqual(ledger(rows, rows, 0, 0));
});

test("a rule that leaves the quotes off a column's name is told so", async () => {
  const expectations = [{ name: "positive", condition: "Amount (EUR) > 0" }];
  const { checks } = await loadText("id,Amount (EUR)\n1,2\n", { expectations });
  expect(checks.positive.message).toContain('write "Amount (EUR)" with its double quotes');
});

describe("a malformed line", () => {
  test("is quarantined with its text and its record number", async () => {
    const result = await loadText('id,note\n1,"two\nlines"\n\n2\n3,a,b\n,5" disk\n4,"x"y\n5,"a\nb",c\n6,ok\n,last\n', {
      key: "id",
    });
    expect(result.rows).toEqual(ledger(8, 2, 0, 6));
    expect(result.quarantine.map(({ origin, values }) => [origin, values._line ?? values.note])).toEqual([
      ["data.csv:2", "2"],
      ["data.csv:3", "3,a,b"],
      ["data.csv:4", '5" disk'],
      ["data.csv:5", '4,"x"y'],
      ["data.csv:6", '5,"a\nb",c'],
      ["data.csv:8", "last"],
    ]);
  });

  test("in JSON lines is anything but an object", async () => {
    const result = await loadText(
      '[1]\n{"id":1}\n\n{"id":\n7\n{"id":null,"tags":["a"]}\n',
      { key: "id" },
      "data.jsonl",
    );
    expect(heldIn(result)).toEqual([
      "data.jsonl:1 well_formed",
      "data.jsonl:3 well_formed",
      "data.jsonl:4 well_formed",
      "data.jsonl:5 id_required",
    ]);
    expect(result.quarantine.map(({ values }) => values._line ?? values.tags)).toEqual(["[1]", '{"id":', "7", '["a"]']);
  });

  test.each(['id,note\n1,"open\n2,b\n3,c\n', 'id,note\n1,"open\n2,"b"\n3,c\n', 'id,note\n1,a\n2,"open\n3,c'])(
    "with an unclosed quote is an error: %j",
    async (text) => {
      expect(refusalOf(await loadText(text, { key: "id" }))).toContain("is not closed");
    },
  );
});

test.each([
  ["data.csv", ""],
  ["data.csv", "id,unit_price,day,city"],
  ["data.jsonl", ""],
  ["data.csv.gz", gzipSync("")],
])("%s holding %j has no rows, which the row count judges", async (name, text) => {
  const { broken, rows } = await loadText(text, { columns, key: "id", rowCount: { min: 1 } }, name);
  expect({ broken, rows }).toEqual({ broken: { row_count: "fail" }, rows: ledger(0, 0, 0, 0) });
});

test("a zero-byte file under a contract without columns publishes nothing", async () => {
  expect(refusalOf(await loadText("", {}))).toContain("has no columns");
});

test.each([
  ["name\nAda\n\nBob; Jr\n", { name: {} }, ["Ada", "Bob; Jr"]],
  ["name\nAda\nBob\n", {}, ["Ada", "Bob"]],
  ["n\n1,5\n2,25\n3\n", { n: { type: "double" } }, ["1.5", "2.25", "3.0"]],
])("a file of one column: %j", async (text, columns, values) => {
  expect((await loadText(text, { columns })).accepted.flat()).toEqual(values);
});

test.each(["csv.gz", "jsonl.gz", "parquet", "duckdb"])("a cut-off %s file is an error", async (format) => {
  const site = newSite();
  const rows = Array.from({ length: format.endsWith("gz") ? 40_000 : 100 }, (_, id) => [id]);
  const source = await site.save({ types: { id: "integer" }, rows }, format);
  const whole = readFileSync(site.path(source.path));
  for (const kept of [0.9, 0.01]) {
    site.write({ [source.path]: whole.subarray(0, whole.length * (format === "duckdb" ? kept / 4 : kept)) });
    expect(refusalOf(await site.load({ source, key: "id" }))).toContain(`${source.path} cannot be read`);
  }
});

test.each(["csv", "jsonl"])(
  "a %s.gz file with a wrong checksum, or without its last byte, is an error",
  async (kind) => {
    const whole = gzipSync(kind === "csv" ? "id\n1\n" : '{"id":1}\n');
    const altered = Buffer.from(whole);
    altered[whole.length - 8] ^= 1;
    expect(refusalOf(await loadText(altered, {}, `data.${kind}.gz`))).toContain("incorrect data check");
    expect(refusalOf(await loadText(whole.subarray(0, -1), {}, `data.${kind}.gz`))).toContain("unexpected end of file");
  },
);

describe("two stray quotes", () => {
  const columns = { id: { type: "integer" }, name: {}, qty: { type: "integer" } };

  test.each([
    ['id,name,qty\n1,Al,5\n2,"Bo,5\n3,Cy,5\n4,Di",5\n5,Ed,5\n', "row 2"],
    ['id,name,qty\r\n1,"Al, Jr","5\r\n2,Bo,5"\r\n', "row 1"],
    ['id,name,qty\n1,Al,5\n2,"Bo,5\n3,Cy,5\n4,Di,5"\n5,Ed,5\n', "line 3"],
  ])("never make one row of the rows between them: %j", async (text, place) => {
    expect(refusalOf(await loadText(text, { columns }))).toContain(
      `${place} has a quoted cell whose lines look like rows`,
    );
  });

  test("are refused in a file of one column, until the contract says that values have several lines", async () => {
    const text = 'size\nsmall\n"5 inch\nwide\n6 inch"\n';
    expect(refusalOf(await loadText(text, {}))).toContain("row 2 has a quoted cell whose lines look like rows");
    expect((await loadText(text, { source: { multiline: true } })).accepted).toEqual([
      ["small"],
      ["5 inch\nwide\n6 inch"],
    ]);
  });

  test("are not suspected in an address, or where the contract says that values have several lines", async () => {
    const address = await loadText('id,name,qty\n1,"12 Main St, Flat 2\nSpringfield, IL",5\n', { columns });
    expect(address.rows).toEqual(ledger(1, 1, 0, 0));
    const site = newSite();
    site.write({ "data.csv": 'id,name,qty\n1,"Al,5\n2,Bo",5\n' });
    const { accepted } = await site.load({ source: { path: "data.csv", multiline: true }, columns });
    expect(accepted).toEqual([["1", "Al,5\n2,Bo", "5"]]);
  });
});

test("the first row of a file without a header is not shown as column names", async () => {
  const { run, outcome } = await loadText("ada@x.org,Ada\nbob@x.org,Bob\n", {
    columns: { email: { required: true }, name: { required: true } },
  });
  expect(outcome).toBe("badData");
  expect(JSON.stringify(run)).not.toMatch(/ada/i);
});

test.each([
  [",id\n0,1\n1,2\n", ledger(2, 2, 0, 0)],
  ["id,note\n1,a,x\n2,b,x\n3,c,x\n4,d\n", ledger(4, 1, 0, 3)],
  ["id,note\n1,a\n\n2,b,x\n3,c,x\n4,d,x\n", ledger(4, 1, 0, 3)],
  ["name\nAda\nBob; Jr\nCy\n", ledger(3, 3, 0, 0)],
  ["Who,,Sales,\nname,city,units,net\nAda,Oslo,1,2\n", ledger(1, 1, 0, 0)],
  ["name,,city,\nAda,x,Oslo,y\nBob,x,Bern,y\n", ledger(2, 2, 0, 0)],
  ["Report\ncountry;2025;2026\nFR;1;2\n", ledger(1, 1, 0, 0)],
  ["Prices, April\n\nid,a,b\n1,2,3\n4,5,6\n", ledger(2, 2, 0, 0)],
])("with no columns to go by, titles are passed over and rows never are: %j", async (text, rows) => {
  expect((await loadText(text, {})).rows).toEqual(rows);
});

test("a long decimal in a JSON line keeps its digits at any depth, and text that looks like one stays text", async () => {
  const long = "1.23456789012345678901";
  const nested = `{"x":1.5,"y":[-${long}e-3,{"z":${long}}],"s":"\\":${long},"}`;
  const { accepted } = await loadText(`{"a":${long},"b":${nested},"c":": ${long}, "}\n`, {}, "data.jsonl");
  expect(accepted).toEqual([[long, nested, `: ${long}, `]]);
});

test("two columns of one name are refused", async () => {
  expect(refusalOf(await loadText("id,ID\n1,2\n", { key: "id" }))).toContain('columns 1 and 2 are both named "id"');
});

const ODD_NAMES = [
  ...['say "hi"', "it's", "a b", "[x]", "*", "a.b", "a/b~", "größe", "select", "constructor"],
  ...["rowid", "file_row_number", "file_index", "filename", "position", "text", "rule", "record", "after", "cells"],
  ...["c0", "c1", "k0", "m0", "f0", "n", "p", "data", "renamed", "bucket", "__row", "__origin", "_reasons", "_line"],
];

test.each(["csv", "jsonl", "parquet", "duckdb", "view"])("any name will do for a column of %s", async (format) => {
  const rows = ["7", "7", "x", "-1", "8"].map((value) => ODD_NAMES.map(() => value));
  const each = (value) => Object.fromEntries(ODD_NAMES.map((name) => [name, value()]));
  const site = newSite();
  const source = await site.save({ types: each(() => "text"), rows }, format);
  const result = await site.load({
    source,
    key: ["rowid", "k0"],
    columns: each(() => ({ type: "integer", min: 0, action: "quarantine" })),
    expectations: [{ name: "sum", measure: "sum(n + m0)", min: 30, max: 30, action: "fail" }],
  });
  expect(result.accepted).toEqual([rows[0], rows[4]]);
  expect(result.quarantine.map(({ origin, reasons }) => [origin.at(-1), reasons.length])).toEqual([
    ["2", 1],
    ["3", ODD_NAMES.length],
    ["4", ODD_NAMES.length],
  ]);
  expect(Object.entries(result.quarantine[1].values)).toEqual(ODD_NAMES.map((name) => [name, "x"]));
  expect((await site.read("out/quarantined.parquet"))[0]).toEqual([
    ...rows[1],
    "[unique_key]",
    `${source.path}:2`,
    null,
  ]);
});

test.each(["csv", "jsonl", "parquet"])("a %s column named __proto__ is kept like any other", async (format) => {
  const table = {
    types: { id: "integer", ["__proto__"]: "integer" },
    rows: [
      [1, 5],
      [2, -5],
    ],
  };
  const expectations = [{ name: "positive", condition: "__proto__ > 0", action: "quarantine" }];
  const { accepted, quarantine } = await loadTable(format, table, { expectations });
  expect(accepted).toEqual([["1", "5"]]);
  expect(JSON.stringify(quarantine[0].values)).toBe('{"id":"2","__proto__":"-5"}');
  await expect(loadTable(format, table, { columns: { ["__proto__"]: {} } })).rejects.toThrow('Write "proto"');
});

test.each(["csv", "parquet", "duckdb"])("any name will do for a %s file and its target", async (format) => {
  const site = newSite();
  const table = (id) => ({ types: { id: "integer" }, rows: [[id]] });
  await site.save(table(9), format, "it's a=b 1x");
  const source = await site.save(table(1), format, "it's a=b [1]*");
  const contract = { source, mode: "load", key: "id", target: { path: "to [1]?" } };
  expect((await site.check(contract)).rows).toEqual(ledger(1, 1, 0, 0));
  expect(await site.read("to*/*.parquet")).toEqual([["1"]]);
  const again = await site.check(contract, { input: site.path(source.path), delivery: "a/b %" });
  expect(again.broken).toEqual({ unique_key: "warn 1" });
});

describe.each(FORMATS.filter((format) => format !== "duckdb" && format !== "view"))("several %s files", (format) => {
  test.each(["in", "in/**/part-*"])("under %s are one input, in the order of their names", async (path) => {
    const site = newSite({ "in/_SUCCESS": "", "in/.part-0.csv": "id\n1\n", "in/part-3.csv.tmp": "id\n1\n" });
    await site.save(
      {
        types: { note: "text", id: "integer" },
        rows: [
          ["c", 3],
          ["d", 1],
        ],
      },
      format,
      "in/part-10",
    );
    await site.save(
      {
        types: { id: "integer", note: "text" },
        rows: [
          [1, "a"],
          [2, "b"],
        ],
      },
      format,
      "in/part-2",
    );
    const result = await site.load({ source: { path }, key: "id", columns: { id: { type: "integer" }, note: {} } });
    expect(result.accepted.sort()).toEqual([
      ["1", "a"],
      ["2", "b"],
      ["3", "c"],
    ]);
    expect(heldIn(result)).toEqual([`part-10.${format}:2 unique_key`]);
  });
});

test.each(["csv", "parquet"])("a column that one %s file of several lacks is missing", async (format) => {
  const site = newSite();
  await site.save({ types: { id: "integer", note: "text" }, rows: [[1, "a"]] }, format, "in/a");
  await site.save({ types: { id: "integer" }, rows: [[2]] }, format, "in/b");
  expect((await site.load({ source: { path: "in" }, columns: { id: {}, note: {} } })).broken).toEqual({
    no_missing_columns: "fail",
  });
});

test("a wrong table, format or path is named", async () => {
  const table = { types: { id: "integer" }, rows: [[1]] };
  expect(refusalOf(await loadTable("duckdb", table, { source: { table: "item" } }))).toContain('Did you mean "items"?');
  expect(refusalOf(await loadText('[\n{"id": 1}\n]', {}, "data.json"))).toContain("one JSON document");
  await expect(loadText("", {}, "data.xlsx")).rejects.toThrow("Save it as CSV");
  await expect(newSite().check({ source: { path: "in/*.csv" } })).rejects.toThrow("No file matches");
});

test("a wide file keeps its columns, its order and its misfits", async () => {
  const names = ["rowid", "s0", "c0", ...Array.from({ length: 38 }, (_, index) => `n${index}`)];
  const rows = [0, 1, 2].map((row) => names.map((_, index) => String(row * 100 + index)));
  const text = [names, rows[0], rows[1].with(40, "1.5"), rows[2], rows[0]].join("\n");
  const columns = Object.fromEntries(names.map((name) => [name, { type: "bigint" }]));
  const result = await loadText(text, { key: "rowid", columns });
  expect(result.accepted).toEqual([rows[0], rows[2]]);
  expect(heldIn(result)).toEqual(["data.csv:2 n37_type", "data.csv:4 unique_key"]);
  expect(result.quarantine[0].values.n37).toBe("1.5");
});
