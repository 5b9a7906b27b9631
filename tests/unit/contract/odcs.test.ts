import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { diffContracts } from "@/lib/model/contract/diff";
import { parseContract } from "@/lib/model/contract/parse";
import { hasSamples, readSample, samplesIn } from "@/tests/support/samples";
import { duckdb, folderWith, runContract } from "./run";

const odcs = (body: string, version = "v3.1.0") => `apiVersion: ${version}\nkind: DataContract\n${body}`;
const table = (properties: string[], rest = "", version?: string) =>
  odcs(`schema:\n- name: t\n  properties:\n${properties.map((each) => `  - { ${each} }\n`).join("")}${rest}`, version);
const read = (text: string, options = {}) => parseContract(text, { name: "c.yml", ...options });
const onCsv = (text: string, csv: string) => runContract(text, folderWith({ "t.csv": csv }), "t.csv");

describe("quality rules", () => {
  // Of ten rows: two have no v, one has n/a, and a, a, a, b, b hold three repeats.
  const ROWS = "id,v\n1,a\n2,a\n3,a\n4,b\n5,b\n6,c\n7,n/a\n8,\n9,\n10,d\n";
  const judge = async (rules: string[]) => {
    const quality = rules.map((rule, index) => `{ name: r${index}, ${rule} }`).join(", ");
    const { checks, unenforced } = await onCsv(
      table(["name: id, logicalType: integer", `name: v, quality: [${quality}]`]),
      ROWS,
    );
    expect(unenforced).toEqual([]);
    return rules.map((_, index) => checks.find(({ name }) => name === `r${index}`)?.status);
  };

  test.each([
    ["metric: nullValues", 2],
    ["metric: nullValues, unit: percent", 20],
    ["metric: missingValues, arguments: { missingValues: [null, '', n/a] }", 3],
    ["metric: invalidValues, arguments: { validValues: [a, b] }", 3],
    ["metric: invalidValues, unit: percent, arguments: { pattern: '^[a-z]$' }", 10],
    ["metric: duplicateValues", 3],
    ["metric: duplicateValues, arguments: { properties: [id, v] }", 0],
    ["metric: rowCount", 10],
    ["rule: duplicateCount, unit: percent", 30],
    ["rule: validValues, validValues: [a]", 5],
    [`type: sql, query: "SELECT count(*) FROM {object} WHERE {property} = 'b';"`, 2],
    [`type: sql, query: 'SELECT avg(t.id) FROM $\{object} WHERE "$\{property}" IS NULL -- of the gaps'`, 8.5],
  ])("%s is %d under every operator, and between is strict", async (rule, n) => {
    const holding = [
      `mustBe: ${n}`,
      `mustNotBe: ${n + 1}`,
      `mustBeGreaterThan: ${n - 1}`,
      `mustBeGreaterOrEqualTo: ${n}`,
      `mustBeLessThan: ${n + 1}`,
      `mustBeLessOrEqualTo: ${n}`,
      `mustBeBetween: [${n - 1}, ${n + 1}]`,
      `mustNotBeBetween: [${n}, ${n + 5}]`,
    ];
    const broken = [
      `mustBe: ${n + 1}`,
      `mustNotBe: ${n}`,
      `mustBeGreaterThan: ${n}`,
      `mustBeGreaterOrEqualTo: ${n + 1}`,
      `mustBeLessThan: ${n}`,
      `mustBeLessOrEqualTo: ${n - 1}`,
      `mustBeBetween: [${n}, ${n + 5}]`,
      `mustNotBeBetween: [${n - 1}, ${n + 1}]`,
    ];
    const statuses = await judge([...holding, ...broken].map((operator) => `${rule}, ${operator}`));
    expect(statuses).toEqual([...holding.map(() => "pass"), ...broken.map(() => "fail")]);
  });

  test("a rule fails unless its severity says that it only warns", async () => {
    const severities = ["", ", severity: error", ", severity: whatever", ", severity: Warning", ", severity: info"];
    expect(await judge(severities.map((each) => `metric: nullValues, mustBe: 0${each}`))).toEqual([
      "fail",
      "fail",
      "fail",
      "warn",
      "warn",
    ]);
  });

  test.each(["SELECT id FROM t", "SELECT 1, 2", "SELECT count(*) FROM read_csv('t.csv')", "DROP TABLE t"])(
    "%s gives no verdict on the data",
    async (query) => {
      const { outcome } = await onCsv(
        table(["name: id", "name: v"], `  quality: [{ type: sql, query: "${query}", mustBe: 1 }]`),
        ROWS,
      );
      expect(outcome).toBe("couldNotTell");
    },
  );

  test("a query may call the table by either name, in its server's schema but not in another", async () => {
    const rules = ["orders", "SHOP.sales.orders_v2", "archive.orders"].map(
      (name, index) => `  - { name: r${index}, type: sql, query: SELECT count(*) FROM ${name}, mustBe: 10 }`,
    );
    const text = odcs(
      `servers: [{ type: postgres, database: shop, schema: sales }]\nschema:\n- name: orders\n  physicalName: orders_v2\n  quality:\n${rules.join("\n")}`,
    );
    expect(read(text).contract.dataset).toBe("shop.sales.orders_v2");
    expect((await onCsv(text, ROWS)).broken).toEqual({ r2: "error" });
  });
});

describe("properties", () => {
  test.each([
    ["logicalType: integer", "1|1.5|x|9007199254740993", { v_type: "fail 2" }],
    ["required: true", "a||b", { v_required: "fail 1" }],
    ["unique: true", "a|a|a|b", { v_unique: "fail 2" }],
    [
      "primaryKey: true, logicalType: number",
      "9007199254740992|9007199254740993||5|5",
      { v_required: "fail 1", unique_key: "fail 1" },
    ],
    [
      "logicalType: number, logicalTypeOptions: { exclusiveMinimum: 0, maximum: 5 }",
      "0|0.1|5|5.1|NaN",
      { v_range: "fail 3" },
    ],
    [
      "logicalType: number, logicalTypeOptions: { minimum: 0, maximum: 5, exclusiveMaximum: true }",
      "0|4.9|5",
      { v_range: "fail 1" },
    ],
    ["logicalType: number, logicalTypeOptions: { multipleOf: 0.05 }", "0.15|1234567.85|0.16", { v_range: "fail 1" }],
    ["logicalType: integer, logicalTypeOptions: { format: u8 }", "-1|0|255|256", { v_range: "fail 2" }],
    [
      "logicalType: string, logicalTypeOptions: { pattern: '[0-9]{2}', minLength: 3 }",
      "a12b|12|abc",
      { v_pattern: "fail 1", v_length: "fail 1" },
    ],
    ["logicalType: string, logicalTypeOptions: { format: email }", "a@b.example|none", { v_pattern: "fail 1" }],
    ["physicalType: varchar(2)", "ab|abc", { v_length: "fail 1" }],
    [
      "logicalType: date, logicalTypeOptions: { format: dd/MM/yyyy, minimum: 2026-04-01 }",
      "03/04/2026|04/03/2026",
      { v_range: "fail 1" },
    ],
  ])("{ %s } judges %s", async (property, values, expected) => {
    const csv = `id,v\n${values
      .split("|")
      .map((value, index) => `${index},${value}\n`)
      .join("")}`;
    const { broken, outcome, unenforced, runs } = await onCsv(table(["name: id", `name: v, ${property}`]), csv);
    expect({ broken, outcome, unenforced, mode: runs[0]?.mode }).toEqual({
      broken: expected,
      outcome: "badData",
      unenforced: [],
      mode: "audit",
    });
  });

  test("a date may have a time in 3.0, which has no timestamp", () => {
    const typeIn = (version: string) =>
      read(table(["name: v, logicalType: date"], "", version)).contract.columns.v?.type;
    expect([typeIn("v3.0.2"), typeIn("v3.1.0")]).toEqual(["timestamp", "date"]);
  });

  test("a number may be stored as any kind of number, but not as text", async () => {
    const folder = folderWith();
    await duckdb(`COPY (SELECT 1 AS a, 1.5 AS b, '2' AS c) TO '${folder}/t.parquet'`);
    const { checks } = await runContract(
      table(["a", "b", "c"].map((name) => `name: ${name}, logicalType: number`)),
      folder,
      "t.parquet",
    );
    expect(checks.filter(({ status }) => status !== "pass")).toMatchObject([
      { status: "fail", message: "Retyped: c (varchar, not double)." },
    ]);
  });

  test("any classification but an open one, or a pii tag, marks a column as personal", () => {
    const marks = [
      "classification: public",
      "classification: Internal",
      "classification: restricted",
      "classification: C3",
      "tags: [PII]",
    ];
    const { columns } = read(table(marks.map((mark, index) => `name: c${index}, ${mark}`))).contract;
    expect(Object.values(columns).map(({ pii }) => pii)).toEqual([false, false, true, true, true]);
  });
});

test.each([
  ["value: 25, unit: h", 25],
  ["value: 2, unit: days", 48],
  ["value: P1DT2H", 26],
  ["value: 90 min", 1.5],
])("a latency with %s is a freshness check", (value, hours) => {
  const text = table(
    ["name: at, physicalName: at_utc"],
    `slaProperties: [{ property: latency, element: t.at, ${value} }]`,
  );
  expect(read(text).contract.freshness).toEqual({ column: "at_utc", within: hours * 3_600_000, action: "fail" });
});

test.each([
  ["{ name: sales, members: [{ username: a, role: owner }] }", "sales"],
  ["[{ username: a, role: Owner, dateOut: 2020-01-01 }, { username: b }, { username: c, role: Owner }]", "c"],
])("the team %s gives the owner %s", (team, owner) => {
  expect(read(table(["name: v"], `team: ${team}`)).contract.owner).toBe(owner);
});

test("whatever cannot be enforced is listed with its line", () => {
  const text = odcs(
    `schema:
- name: t
  properties:
  - name: a
    requird: true
    relationships: [{ to: u.id }]
    logicalTypeOptions: { pattern: "(?=a)" }
    properties:
    - name: street
  quality:
  - { type: text, description: Looks right }
  - { type: custom, engine: soda }
  - { metric: rowCount, mustBe: many }
  - { metric: median, mustBe: 1 }
  - { type: sql, query: SELECT count(*) FROM t JOIN u USING (id), mustBe: 1 }
- name: u
slaProperties:
- { property: retention, value: 3, unit: y }`,
    "v4.0.0",
  );
  expect(read(text, { table: "t" }).unenforced).toEqual([
    "c.yml:1: apiVersion is v4.0.0, not 3.0 or 3.1. The file is read as 3.1.",
    'c.yml:7: "requird" is not an ODCS key here. Did you mean "required"?',
    "c.yml:8: the relationship to u.id needs a local or DuckDB server that says where u is.",
    "c.yml:9: a pattern with lookaround or a backreference cannot be run.",
    "c.yml:11: a.street is nested, and only columns are checked.",
    "c.yml:13: a text rule cannot be run: Looks right.",
    "c.yml:14: a custom rule for soda cannot be run.",
    "c.yml:15: mustBe needs a number.",
    `c.yml:16: "median" is not one of the standard's metrics.`,
    "c.yml:17: the query reads u, and a check sees one table.",
    "c.yml:18: the table u is checked on its own, with --table.",
    "c.yml:20: the service level retention is not checked.",
  ]);
});

describe("several tables", () => {
  const SHOP =
    "schema:\n- name: order_items\n  properties: [{ name: order_id, logicalType: integer, relationships: [{ to: orders.id }] }]\n- name: orders\n  properties: [{ name: id }]\n- name: items\n";
  const check = (server: string, folder: string) =>
    runContract(odcs(`servers: [${server}]\n${SHOP}`), folder, undefined, "order_items");

  test("the input's name chooses one only when it names just one", () => {
    expect(read(odcs(SHOP), { input: "orders/Order-Items_2026-01-02.csv.gz" }).table).toBe("order_items");
    expect(read(odcs(SHOP), { input: "lake/orders/*.parquet" }).table).toBe("orders");
    for (const input of ["export.csv", "orders_and_items.csv", undefined])
      expect(() => read(odcs(SHOP), { input })).toThrow(
        "c.yml:3: this describes 3 tables. Choose one with --table: order_items, orders and items.",
      );
    expect(() => read(odcs(SHOP), { table: "ordres" })).toThrow('Did you mean "orders"?');
  });

  test("a local server gives the data, and the other side of a relationship", async () => {
    const folder = folderWith({ "orders.csv": "id\n1\n2\n", "order_items.csv": "order_id\n1\n3\n3\n" });
    expect((await check('{ type: local, path: "{object}.csv", format: csv }', folder)).broken).toEqual({
      order_id_reference: "fail 2",
    });
  });

  test("so does a DuckDB server", async () => {
    const folder = folderWith();
    await duckdb(
      "CREATE SCHEMA s; CREATE TABLE s.orders AS SELECT 1 AS id; CREATE TABLE s.order_items AS SELECT unnest([1, 2]) AS order_id",
      join(folder, "shop.duckdb"),
    );
    expect((await check("{ type: duckdb, database: shop.duckdb, schema: s }", folder)).broken).toEqual({
      order_id_reference: "fail 1",
    });
  });
});

test.each([
  ["mustBeLessOrEqualTo: 5", "mustBeLessThan: 5"],
  ["mustBeLessThan: 5, unit: percent", "mustBe: 0"],
  ["mustNotBeBetween: [2, 3]", "mustNotBeBetween: [1, 4]"],
  ["mustBe: 0, severity: warning", "mustBe: 0"],
])("a diff knows that %s promises less than %s", (loose, tight) => {
  const contract = (operator: string) =>
    read(table([`name: v, quality: [{ metric: nullValues, ${operator} }]`])).contract;
  expect(diffContracts(contract(loose), contract(tight))).toMatchObject([{ breaking: false }]);
  expect(diffContracts(contract(tight), contract(loose))).toMatchObject([{ breaking: true }]);
});

describe.skipIf(!hasSamples)("the standard's examples and other tools' fixtures", () => {
  test.each(samplesIn("odcs"))("$path has each rule enforced or listed", ({ path, expected }) => {
    const text = readSample(path);
    const names = (parse(text).schema ?? []).map(({ name }: { name: string }) => name);
    expect(names).toHaveLength(expected.objects);
    // The largest has 68 tables, all alike and without rules.
    const parsed = (names.length > 0 ? names.slice(0, 3) : [undefined]).map((table?: string) => read(text, { table }));
    const accounted = parsed.flatMap(({ contract, unenforced }: ReturnType<typeof read>) => [
      ...contract.expectations,
      ...unenforced.filter((line) => /rule.* cannot be run|has no operator/.test(line)),
    ]);
    expect(accounted).toHaveLength(expected.quality_rules);
  });

  test("orders: a repeated key, a negative total, a missing status, too few rows and old ones", async () => {
    const csv =
      "order_id,order_timestamp,customer_id,order_total,status\nA,2020-01-01 10:00:00,c,100,new\nA,2020-01-01 11:00:00,c,-5,new\nB,2020-01-02 10:00:00,c,7,\n";
    const { broken } = await runContract(
      readSample("odcs/cli-orders.odcs.yaml"),
      folderWith({ "orders.csv": csv }),
      "orders.csv",
    );
    expect(broken).toEqual({
      order_id_unique: "fail 1",
      unique_key: "fail 1",
      status_required: "fail 1",
      order_total_sql: "fail",
      table_sql: "fail",
      freshness: "fail",
    });
  });

  test.each([
    ["column-accuracy", "DataValue\n1\n499.9\n", {}],
    ["column-accuracy", "DataValue\n1\n500\n", { DataValue_sql: "fail" }],
    [
      "column-completeness",
      "UniqueID,x\n1,a\n,b\n",
      { UniqueID_required: "fail 1", UniqueID_null_values: "fail 1", no_extra_columns: "warn" },
    ],
    ["column-validity", "air_quality_status\nn/a\ngood\n", { air_quality_status_invalid_values: "fail 1" }],
    [
      "cli-servicelevels",
      "field_one,field_two,field_three\nAB-123-CD,10,2020-01-01 10:00\nAB-12-CD,9,2020-01-01 10:00\n",
      { field_one_pattern: "fail 1", field_two_range: "fail 1", freshness: "fail" },
    ],
    ["database-table-sla", "txn_ref_dt\n2020-01-01\n", { freshness: "fail" }],
  ])("%s judges %j", async (name, csv, expected) => {
    expect((await onCsv(readSample(`odcs/${name}.odcs.yaml`), csv)).broken).toEqual(expected);
  });
});
