// @module-tag long
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { isEqual, summarise } from "@/lib/model/diff/words";
import { columnOf, KEY_TABLES, mismatchesOf, runDiff, VALUE_TOLERANCES, valueTables } from "../support/diffs";
import { newSite, sql } from "../support/engine";

async function save([types, rows], format = "duckdb") {
  const site = newSite();
  const source = await site.save({ types, rows }, format);
  return { ...source, path: site.path(source.path) };
}

function file(name, text) {
  return { path: newSite({ [name]: text }).path(name) };
}

const diffTexts = (a, b, options?) => runDiff(file("a.csv", a), file("b.csv", b), options);

describe("values", () => {
  test.each(["duckdb", "parquet"])("only different values mismatch, from a table to %s", async (format) => {
    const { a, b, expected } = valueTables();
    const diff = await runDiff(await save(a), await save(b, format), { tolerances: VALUE_TOLERANCES });
    expect(mismatchesOf(diff)).toEqual(expected);
    expect(columnOf(diff, "nulls")).toMatchObject({ nullInA: 1, nullInB: 1 });
    expect(columnOf(diff, "near")).toMatchObject({ tolerance: "±0.01", tolerated: 1, largestGap: "0.011" });
    expect(columnOf(diff, "lost digits").examples[0].a).toBe("9007199254740993");
  });

  test.each(["csv", "jsonl"])("a table equals its own export as %s", async (format) => {
    for (const table of [valueTables().a, valueTables().b]) {
      const diff = await runDiff(await save(table), await save(table, format));
      expect(mismatchesOf(diff)).toEqual({});
      expect(isEqual(diff)).toBe(true);
    }
  });

  test("collations, JSON, lists and nanoseconds are compared by what they hold", async () => {
    const path = newSite().path("shop.duckdb");
    await sql(`ATTACH '${path}' AS shop;
      CREATE TABLE shop.a (id INT, name VARCHAR COLLATE NOCASE, doc JSON, tags INT[], seen TIMESTAMP_NS, raw BLOB);
      CREATE TABLE shop.b (id INT, name VARCHAR COLLATE NOCASE, doc JSON, tags BIGINT[], seen TIMESTAMP, raw BLOB);
      INSERT INTO shop.a VALUES (1, 'a', '{"x": 1.0, "y": "1.0"}', [1, 2], '2026-01-01 00:00:00.000001', 'x'), (2, 'a', '{"y":"1.0"}', [1, 2], '2026-01-01 00:00:00.000001001', 'x');
      INSERT INTO shop.b VALUES (1, 'a', '{"y":"1.0","x":1}', [1, 2], '2026-01-01 00:00:00.000001', 'x'), (2, 'A', '{"y":"1"}', [2, 1], '2026-01-01 00:00:00.000001', 'y');
      DETACH shop`);
    const diff = await runDiff({ path, table: "a" }, { path, table: "b" });
    expect(mismatchesOf(diff)).toEqual({ name: [2], doc: [2], tags: [2], seen: [2], raw: [2] });
  });

  test("a fraction in JSON keeps the digits that a double lacks", async () => {
    const a = await save([
      { id: "int", doc: "json" },
      ["1234567890123456.78", "1.100000000000000000", "1.2345678901234567E8"].map((n, id) => [id, `{"total":${n}}`]),
    ]);
    const b = await save([
      { id: "int", doc: "json" },
      ["1234567890123456.79", "1.1", "123456789.01234567"].map((n, id) => [id, `{"total":${n}}`]),
    ]);
    expect(mismatchesOf(await runDiff(a, b))).toEqual({ doc: [0] });
    const exported = file("a.jsonl", '{"id":0,"doc":{"total":1234567890123456.78}}\n');
    expect((await runDiff(a, exported)).same).toBe(1);
  });

  test("a list of reals equals the JSON that other engines give for it", async () => {
    const a = await save([{ id: "int", vector: "real[]" }, [1, 2].map((id) => [id, "[0.1, NULL]"])], "parquet");
    const b = file("b.jsonl", '{"id":1,"vector":[0.1,null]}\n{"id":2,"vector":[0.1000001,null]}\n');
    expect(mismatchesOf(await runDiff(a, b))).toEqual({ vector: [2] });
  });

  test("a time without a zone is in the diff's zone", async () => {
    const a = await save([{ id: "int", at: "timestamptz" }, [[1, "2026-03-16 11:30:00Z"]]]);
    const b = await save([{ id: "int", at: "timestamp" }, [[1, "2026-03-16 20:30:00"]]]);
    expect((await runDiff(a, b, { timezone: "Asia/Tokyo" })).changed).toBe(0);
    expect((await runDiff(a, b)).changed).toBe(1);
  });
});

test("of a repeated key in JSON the last counts, and nothing else is lost on the way", async () => {
  const { a, b, expected } = valueTables({
    doc: [
      "json",
      "json",
      ['{"a":1,"b":{"c":1,"c":2},"a":2}', '{"b":{"c":2},"a":2.0}', false],
      ['{"a":1,"a":2}', '{"a":1}', true],
      ['{"a":1,"A":2}', '{"A":2}', true],
      ['{"a":1,"A":2}', '{"a":2}', true],
      ['{"":1,"n":null}', '{"":1}', true],
      ['{"":1}', '{"":2}', true],
      ["null", null, true],
      ["[]", "{}", true],
      ['["1"]', "[1]", true],
      ["[9007199254740993]", "[9007199254740992]", true],
    ],
  });
  expect(mismatchesOf(await runDiff(await save(a), await save(b)))).toEqual(expected);
});

describe("text files", () => {
  test("spellings do not differ, and no digit or misfit is lost", async () => {
    const diff = await diffTexts(
      "id,amount,code,fine,at\n1,1234.5,007,0.123456789012345678,2026-03-16T10:00:00Z\n2,2,008,0.5,2026-03-16T10:00:00.000000001Z\n3,n/a,009,1e-20,2026-03-17\n4,4,010,1,2026-03-18\n5,tbd,011,1,\n6,6,,,\n7,7,,,\n8,8,,,\n",
      "ID;Amount;code;fine;at\r\n1;1.234,50;007;0,123456789012345679;2026-03-16 11:00:00+01:00\r\n2;2,00;8;0,50;2026-03-16 10:00:00\r\n3;;009;1e-20;2026-03-17\r\n4;4;010;1;2026-03-18\r\n5;tbd;011;1;\r\n6;6;;;\r\n7;7;;;\r\n8;8;;;\r\n",
    );
    expect(mismatchesOf(diff)).toEqual({ amount: [3], code: [2], fine: [1], at: [2] });
    expect(columnOf(diff, "amount").examples).toEqual([{ key: ["3"], a: "n/a", b: null }]);
  });

  test("versions and codes are compared as written, and a column that may be one is named", async () => {
    const header = "id,app_version,icd,build,price,weight\n";
    const files = [
      `${header}1,1.10,01.5,2.10,1.50,0.5\n2,1.9,02.5,2.9,2.00,1\n`,
      `${header}1,1.1,1.5,2.1,1.50,0.5\n2,1.9,02.5,2.9,2.00,1\n`,
    ];
    const diff = await diffTexts(...files);
    expect(mismatchesOf(diff)).toEqual({ app_version: [1], icd: [1] });
    expect(diff.notes).toEqual([expect.stringMatching(/^In build, .*--text/)]);
    for (const options of [{ text: ["bu*"] }, { declaredText: ["Build", "absent"] }]) {
      const told = await diffTexts(...files, options);
      expect([mismatchesOf(told).build, told.notes]).toEqual([[1], []]);
    }
  });

  test("a key that is mostly numbers still pairs its other values", async () => {
    const diff = await diffTexts("id,n\n1,a\n2,b\n3,c\nX9,d\n", "id,n\n1.0,a\n2,b\n3,c\nX9,e\n4,f\n");
    expect(diff).toMatchObject({ same: 3, changed: 1, a: { only: 0, nullKeys: 0 }, b: { onlyExamples: [["4.00"]] } });
  });

  test("a malformed line stops the diff, and is not quoted", async () => {
    const failure = diffTexts("id,n\n1,a\n", "id,n\n1,a\n2,secret,more\n");
    await expect(failure).rejects.toThrow(/^new has 1 line that is no row, starting at record 2(?!.*secret)/);
  });

  test("JSON lines without a row are an empty table", async () => {
    const diff = await runDiff(file("a.jsonl", ""), file("b.jsonl", '{"id":1,"n":2}\n'));
    expect(summarise(diff)).toBe("1 row only in B.");
  });
});

describe("keys", () => {
  test("rows with a duplicate or NULL key are matched whole", async () => {
    const { a, b, options, expected } = KEY_TABLES;
    expect(await runDiff(await save(a), await save(b, "parquet"), options)).toMatchObject(expected);
  });

  test("a float key meets the integer that it is, and no other", async () => {
    const a = await save([{ id: "bigint" }, [[0], [1], ["9007199254740993"]]]);
    const b = await save([{ id: "double" }, [["-0.0"], [1], ["9007199254740992"], ["NaN"]]]);
    expect(await runDiff(a, b)).toMatchObject({ same: 2, a: { only: 1 }, b: { only: 2 } });
  });

  test("two tables are equal exactly when they hold the same rows", async () => {
    const cell = fc.constantFrom("1", "2", "");
    const rows = fc.array(
      fc.tuple(cell, cell).map((cells) => `${cells},x\n`),
      { maxLength: 5 },
    );
    const tables = fc.tuple(rows, rows, fc.boolean()).map(([a, b, copies]) => [a, copies ? a.toReversed() : b]);
    await fc.assert(
      fc.asyncProperty(tables, async ([a, b]) => {
        const diff = await diffTexts(`id,n,x\n${a.join("")}`, `id,n,x\n${b.join("")}`);
        expect(isEqual(diff)).toBe(String(a.toSorted()) === String(b.toSorted()));
        expect([diff.a.rows, diff.b.rows]).toEqual([a.length, b.length]);
      }),
      { numRuns: 10, examples: [[[[], []]], [[[], ["1,2,x\n"]]]] },
    );
  });
});

describe("choices", () => {
  const A = "id,n,_loaded,gone\n1,1,x,g\n2,2,x,g\n";
  const B = "id,n,_loaded,_by\n1,1,y,me\n2,3,y,me\n";

  test("a column on one side only is a difference, unless it is left out", async () => {
    expect(summarise(await diffTexts(A, B))).toBe("2 rows changed (100%) and 2 schema differences.");
    const diff = await diffTexts(A, B, { exclude: ["_*,gone"], tolerances: ["1"] });
    expect(summarise(diff)).toBe("All 2 rows agree in the key and 1 column, within the tolerances.");
    expect(diff.leftOut).toEqual(["_loaded", "gone", "_by"]);
  });

  test("a condition sees typed values, and its comment swallows nothing", async () => {
    const where = "n < 2 OR id = 7 -- settled";
    const diff = await runDiff({ ...file("a.csv", A), where }, { ...file("b.csv", B), where }, { include: ["n"] });
    expect(diff).toMatchObject({ same: 1, changed: 0, a: { rows: 1 } });
  });

  test.each([
    [{ key: ["idd"] }, '--key: neither side has a column named "idd". Did you mean "id"?'],
    [{ key: ["gone"] }, '--key: new has no column named "gone".'],
    [{ exclude: ["z*"] }, '--exclude: no column on either side matches "z*".'],
    [{ tolerances: ["_loaded=1"] }, "--tolerance: _loaded is not a number on both sides."],
    [{ tolerances: ["id=1"] }, "--tolerance: id is part of the key"],
  ])("%j is refused with its cause", async (options, message) => {
    await expect(diffTexts(A, B, options)).rejects.toThrow(message);
  });

  test("a column that is not shown gives no value", async () => {
    const diff = await diffTexts(A, B, { chooseShown: () => ["id"] });
    expect(columnOf(diff, "n")).toMatchObject({
      largestGap: null,
      examples: [{ key: ["2"], a: "••••••", b: "••••••" }],
    });
  });

  test("an enum's type does not tell its values", async () => {
    const table = await save([{ id: "int", who: "ENUM('ann', 'bob')" }, [[1, "ann"]]]);
    const diff = await runDiff(table, table, { chooseShown: () => [] });
    expect([diff.same, columnOf(diff, "who").typeA]).toEqual([1, "enum"]);
  });

  test("a table wider than one statement has every column counted", async () => {
    const types = Object.fromEntries(Array.from({ length: 260 }, (_, index) => [index ? `n${index}` : "id", "int"]));
    const row = (last) => [[...Array(259).fill(1), last]];
    const diff = await runDiff(await save([types, row(1)], "parquet"), await save([types, row(2)], "parquet"), {
      chooseShown: () => ["n259"],
    });
    expect(diff.columns.filter(({ mismatches }) => mismatches > 0)).toMatchObject([
      { name: "n259", examples: [{ a: "1", b: "2" }] },
    ]);
  });
});
