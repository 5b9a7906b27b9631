import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, test, vi } from "vitest";
import { init } from "@/cli/init";
import { parseContract } from "@/lib/model/contract/parse";
import { duckdb, folderWith, runContract } from "./run";

vi.spyOn(console, "log").mockImplementation(() => undefined);
process.setMaxListeners(0);

/** Every draft must also pass its own check, with no warning and no row removed. */
async function draft(folder: string, path: string, options = {}, warnings = {}) {
  const out = join(folder, "contracts/c.yml");
  await init(join(folder, path), { out, timeout: "1m", memory: "256", ...options });
  const text = readFileSync(out, "utf8");
  const { broken, runs } = await runContract(text, join(folder, "contracts"));
  expect(broken).toEqual(warnings);
  for (const { rows } of runs) expect(rows?.accepted).toBe(rows?.received);
  const { contract } = parseContract(text, { name: out });
  const types = Object.fromEntries(Object.entries(contract.columns).map(([name, { type }]) => [name, type]));
  return { text, contract, types, runs };
}
const fromCsv = (csv: string, options = {}, warnings = {}) =>
  draft(folderWith({ "t.csv": csv }), "t.csv", options, warnings);
const lines = (count: number, line: (index: number) => string) =>
  Array.from({ length: count }, (_, index) => `${line(index)}\n`).join("");

const ORDERS = `order_id,day,at,amount,change,status,store,paid,note\n${lines(12, (i) => `${i + 1},2026-01-${13 + i},2026-01-13T10:00:0${i % 10}Z,${i}.50,${i - 3},${["new", "NO"][i % 2]},0${i + 10},true,${i ? "" : "x"}`)}`;
const TYPES = {
  order_id: "bigint",
  day: "date",
  at: "timestamp",
  amount: "decimal(18,2)",
  change: "bigint",
  status: "text",
  store: "text",
  paid: "boolean",
  note: "text",
};

test("it finds types, and suggests as warnings the rules that the data keeps", async () => {
  const { contract, types, text } = await fromCsv(ORDERS);
  expect(types).toEqual(TYPES);
  expect(contract.columns).toMatchObject({
    order_id: { required: true, unique: true, action: "warn" },
    amount: { min: "0", action: "warn" },
    status: { allowed: ["NO", "new"], action: "warn" },
  });
  expect([contract.columns.change?.min, contract.columns.note]).toEqual([undefined, { type: "text" }]);
  expect([contract.dataset, contract.source]).toEqual(["t", { path: "../t.csv" }]);
  expect(text).toMatch(/^# yaml-language-server: \$schema=http.*\/contract\.schema\.json\n/);
});

test("a spreadsheet's export gives the same columns, and its spellings are written down", async () => {
  const saved = ORDERS.replaceAll(",", ";")
    .replaceAll(".50", ",50")
    .replace(/;2026-01-(\d\d);/g, ";$1/01/2026;")
    .replace("order_id;day", '"Order\nID";Day');
  const { contract } = await fromCsv(`\ufeffOrders\n\n${saved}`.replaceAll("\n", "\r\n"));
  expect(contract.columns).toEqual((await fromCsv(ORDERS)).contract.columns);
  expect(contract.source).toMatchObject({ decimal: ",", dateFormat: "%d/%m/%Y" });
});

test.each([
  ["id;v\n1;1.25\n2;3\n", "decimal(18,2)"],
  ['id,v\n1,"1,25"\n2,"1.000,5"\n', "decimal(18,2)"],
  ['id,v\n1,"1,000.25"\n', "decimal(18,2)"],
  ["id,v\n1,(5.125)\n2,3.5-\n3,7\n", "decimal(18,3)"],
  ["id,v\n1,1e-7\n2,NaN\n", "double"],
  ["id,v\n1,123456789012345678901234\n", "decimal(38,0)"],
  ["id,v\n1,3 Apr 2026\n", "date"],
  ["id,v\n1,1.2.3\n2,1.2.10\n", "text"],
])("%j has a column of %s", async (csv, type) => {
  expect((await fromCsv(csv)).types.v).toBe(type);
});

test("one late value that needs more room, or has a leading zero, decides the type", async () => {
  const { types } = await fromCsv(`a,b,c\n${lines(30_000, (i) => `${i},${i},2026-01-01`)}0.125,007,2026-01-01 10:00\n`);
  expect(types).toEqual({ a: "decimal(18,3)", b: "text", c: "timestamp" });
});

test("long ids, of which a spreadsheet rounded one, are not made doubles", async () => {
  const { types, text } = await fromCsv(`v\n1.23457E+17\n${lines(20, (i) => `1234567890123456${10 + i}`)}`);
  expect(types.v).toBe("text");
  expect(text).toContain("but for 1 of 21 values, first at t.csv:1");
});

test("an ambiguous date or number asks for an option", async () => {
  await expect(fromCsv("id,day\n1,03/04/2026\n")).rejects.toThrow(/could be 3 April or March 4.*--date-format/);
  expect((await fromCsv("id,day\n1,03/04/2026\n", { dateFormat: "MM/DD/YYYY" })).types.day).toBe("date");
  await expect(fromCsv("id;n\n1;1,234\n")).rejects.toThrow("--decimal");
  expect((await fromCsv("id;n\n1;1,234\n", { decimal: "," })).types.n).toBe("decimal(18,3)");
});

test("a column of nearly all numbers stays text, and a comment says where the others are", async () => {
  const { types, text } = await fromCsv(`id,qty\n${lines(50, (i) => `${i},${i % 25 === 6 ? "oops" : i}`)}`);
  expect(types.qty).toBe("text");
  expect(text).toContain('# Nearly all numbers, but for 2 of 50 values, first at t.csv:7. Set its type to "bigint"');
  expect(text).not.toContain("oops");
});

test("a word for no value is pointed out, and --null then gives the column its type", async () => {
  const csv = `id,qty\n${lines(20, (i) => `${i},${i === 6 ? "N/A" : i}`)}`;
  expect((await fromCsv(csv)).text).toContain("If N/A means no value, add nulls: [ N/A ] to the source.");
  expect((await fromCsv(csv, { null: ["N/A"] })).types.qty).toBe("bigint");
});

test("values of several lines that look like rows ask for an option", async () => {
  await expect(fromCsv('note\n"a\nb"\n')).rejects.toThrow("set --multiline.");
  expect((await fromCsv('note\n"a\nb"\n', { multiline: true })).runs[0]?.rows?.accepted).toBe(1);
});

test("personal columns are found by name or by value, and none of their values is written", async () => {
  const pairs = {
    a: ["kim@x.example", "lee@x.example"],
    b: ["+44 20 7946 0001", "(202) 555-0142"],
    c: ["Ngozi Okafor", "Björn O'Neill"],
    d: ["12 Mill Road", "Hauptstraße 5"],
    e: ["192.0.2.1", "2001:db8::1"],
    f: ["4111111111111111", "5555555555554444"],
    dateOfBirth: ["1980-02-03", "1975-11-12"],
    last_name: ["Okafor", "Tanaka"],
    approved_by: ["kokafor", "ltanaka"],
  };
  const rows = lines(20, (i) => `${Object.values(pairs).map((pair) => pair[i % 2])},Blue Mug,${i}`);
  const { contract, text } = await fromCsv(`${Object.keys(pairs)},product_name,n\n${rows}`);
  expect(Object.keys(contract.columns).filter((name) => contract.columns[name]?.pii)).toEqual(Object.keys(pairs));
  for (const value of Object.values(pairs).flat()) expect(text).not.toContain(value);
});

test("one email among a column's few values keeps them all out of the file", async () => {
  const { text } = await fromCsv(`id,via\n${lines(30_000, (i) => `${i},${i === 17_001 ? "kim@x.example" : "web"}`)}`);
  expect(text).toMatch(/via: .*pii: true/);
  expect(text).not.toContain("kim@");
});

test("allowed values that look like slips of one another are pointed out", async () => {
  const { text } = await fromCsv(`id,status\n${lines(20, (i) => `${i},${i === 3 ? "PAID " : "paid"}`)}`);
  expect(text).toContain("# Some of its values differ only in case or spacing.");
});

test("a file without a header is refused, since its first row would become the names", async () => {
  await expect(fromCsv("1,Kim Lee,kim@x.example\n2,Al Roy,al@x.example\n")).rejects.toThrow("starts with data");
});

test("odd headers and values stay text in the YAML", async () => {
  const values = ["a, b", "x: #y", "null", "two\nlines", " 01"];
  const { contract } = await fromCsv(`"a""b: {c}",null,"x:\ny"\n${lines(20, (i) => `"${values[i % 5]}",1,2`)}`);
  expect(Object.keys(contract.columns)).toEqual(['a"b: {c}', "null", "x:\ny"]);
  expect(contract.columns['a"b: {c}']?.allowed).toEqual(values.toSorted());
});

test("a date in the name becomes {delivery}, and the types fit every delivery", async () => {
  const files = { "in/orders-2026-01-01.csv": "id,n\n1,2\n", "in/orders-2026-01-02.csv": "id,n\n2,2.5\n" };
  for (const path of ["in/orders-2026-01-01.csv", "in/orders-*.csv"]) {
    const { contract, types, runs } = await draft(folderWith(files), path);
    expect([contract.dataset, contract.source?.path, types.n, runs.length]).toEqual([
      "orders",
      "../in/orders-{delivery}.csv",
      "decimal(18,2)",
      2,
    ]);
  }
  const { contract } = await draft(
    folderWith({ ...files, "in/orders-notes.csv": "x\n1\n" }),
    "in/orders-2026-01-01.csv",
  );
  expect(contract.source?.path).toBe("../in/orders-2026-01-01.csv");
});

test("a column that only some files have is left out", async () => {
  const { types, text } = await draft(
    folderWith({ "in/a.csv": "id,n\n1,2\n", "in/b.csv": "id,n,extra\n2,3,4\n" }),
    "in",
    {},
    { no_extra_columns: "warn" },
  );
  expect(Object.keys(types)).toEqual(["id", "n"]);
  expect(text).toContain("# extra is left out: some of the files lack it.");
});

test("it reads gzipped JSON lines, Parquet and a DuckDB table", async () => {
  const json = gzipSync('{"id":1,"zip":"01234","tags":["a"]}\n{"id":2,"zip":"99999","n":1.5}\n');
  expect((await draft(folderWith({ "t.jsonl.gz": json }), "t.jsonl.gz")).types).toEqual({
    id: "bigint",
    zip: "text",
    tags: "text",
    n: "decimal(18,2)",
  });
  const folder = folderWith();
  const select =
    "SELECT 1 AS id, 1.5::DECIMAL(9,3) AS n, 'nan'::FLOAT AS f, now()::TIMESTAMP AS t, [1] AS list, uuid() AS u";
  await duckdb(`CREATE TABLE orders AS ${select}; COPY orders TO '${folder}/t.parquet'`, join(folder, "shop.duckdb"));
  const types = { id: "integer", n: "decimal(9,3)", f: "double", t: "timestamp", list: undefined, u: "text" };
  expect((await draft(folder, "t.parquet")).types).toEqual(types);
  await expect(draft(folder, "shop.duckdb", { force: true })).rejects.toThrow(/--table.*orders/);
  expect(await draft(folder, "shop.duckdb", { force: true, table: "orders" })).toMatchObject({
    types,
    contract: { dataset: "orders" },
  });
});

test("it replaces a contract only with --force, and the data never", async () => {
  const folder = folderWith({ "t.csv": ORDERS, "contracts/c.yml": "mine" });
  await expect(draft(folder, "t.csv")).rejects.toThrow("--force");
  expect(readFileSync(join(folder, "contracts/c.yml"), "utf8")).toBe("mine");
  await expect(draft(folder, "t.csv", { out: join(folder, "t.csv"), force: true })).rejects.toThrow(
    "is the data itself",
  );
  expect((await draft(folder, "t.csv", { force: true })).types).toEqual(TYPES);
});

test("an empty or missing file is refused and nothing is written", async () => {
  const folder = folderWith({ "t.csv": "" });
  await expect(draft(folder, "t.csv")).rejects.toThrow("has no columns");
  await expect(draft(folder, "other.csv")).rejects.toThrow("No file matches");
  expect(existsSync(join(folder, "contracts"))).toBe(false);
});
