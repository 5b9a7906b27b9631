import { describe, expect, test } from "vitest";
import { declaredTypes, ledger, MAIN_FORMATS, newSite } from "../../support/engine";

const ORDERS = {
  types: { id: "bigint", ts: "timestamp", amount: "decimal(12,2)" },
  rows: [
    [1, "2026-01-01 10:00:00", "0.10"],
    [2, "2026-01-01 23:59:59", "0.20"],
    [3, "2026-01-02 00:00:00", "100.00"],
    [4, "2026-01-02 09:00:00", "-3.00"],
  ],
};
const TOTALS = "day,orders,total\n2026-01-01,2,0.30\n2026-01-02,2,97\n";
const BY_DAY = {
  name: "totals",
  measures: { orders: "count(*)", total: "sum(amount)" },
  by: { day: "CAST(ts AS DATE)" },
  against: { path: "totals.csv" },
};

async function reconcile({ format = "csv", table = ORDERS, totals = TOTALS, rule = {}, ...contract }) {
  const site = newSite({ "totals.csv": totals });
  const source = await site.save(table, format);
  const result = await site.load({
    source,
    columns: declaredTypes(table),
    reconcile: [{ ...BY_DAY, ...rule }],
    ...contract,
  });
  return { ...result, ...result.checks.totals, published: site.list("out") };
}

describe.each(
  MAIN_FORMATS.flatMap((format) => [
    [format, "declared"],
    [format, "undeclared"],
  ]),
)("%s with %s types", (format, types) => {
  const common = { format, ...(types === "declared" ? {} : { columns: {} }) };

  test("true totals report nothing, and count the rows that are removed too", async () => {
    const result = await reconcile({
      ...common,
      expectations: [{ name: "paid", condition: "amount > 0", action: "drop" }],
    });
    expect(result).toMatchObject({ status: "pass", passed: 2, rows: ledger(4, 3, 1, 0) });
    expect(result.comparison).toEqual({
      totals: [
        { measure: "orders", expected: "4", loaded: "4", difference: "0" },
        { measure: "total", expected: "97.3", loaded: "97.3", difference: "0" },
      ],
      differences: [],
      more: 0,
    });
  });

  test("without one row, its day is short by 1 and nothing is published", async () => {
    const result = await reconcile({ ...common, table: { ...ORDERS, rows: ORDERS.rows.toSpliced(2, 1) } });
    expect(result).toMatchObject({ status: "fail", failed: 1, outcome: "badData", stopped: true, published: [] });
    expect(result.comparison.differences).toEqual([
      { key: "2026-01-02", measure: "orders", expected: "2", loaded: "1", difference: "-1" },
      { key: "2026-01-02", measure: "total", expected: "97", loaded: "-3", difference: "-100" },
    ]);
  });

  test("another dataset is totalled by the same SQL, though its columns are named like the measures", async () => {
    const site = newSite();
    const rows = ORDERS.rows.with(0, [1, "2026-01-01 10:00:00", "0.25"]);
    const against = await site.save({ ...ORDERS, rows }, format, "other");
    const measures = { id: "count(id)", amount: "max(amount)" };
    const { checks } = await site.load({
      source: await site.save(ORDERS, format),
      columns: { amount: {} },
      reconcile: [{ ...BY_DAY, measures, against }],
    });
    expect(checks.totals.message).toBe("2026-01-01: amount expected 0.25, loaded 0.2, difference -0.05.");
  });
});

test("another dataset can have its own SQL and scope", async () => {
  const against = {
    path: "totals.csv",
    measures: { total: "sum(cents) / 100" },
    by: { day: "paid" },
    where: "kind = 'a' OR kind = 'b'",
  };
  const totals = "paid,cents,kind\n2026-01-01,10,a\n2026-01-01,20,b\n2026-01-01,5,c\n2026-01-02,10000,a\n";
  expect(await reconcile({ totals, rule: { against, where: "amount > 0" } })).toMatchObject({
    status: "pass",
    passed: 2,
  });
});

test("keys missing on either side are listed whatever the tolerance, unless nothing was expected", async () => {
  const totals = "day,orders\n2026-01-02,2\n2026-01-03,1\n2026-01-04,0\n";
  const { comparison } = await reconcile({ totals, rule: { measures: { orders: "count(*)" }, tolerate: 5 } });
  expect(comparison.differences).toEqual([
    { key: "2026-01-01", measure: "orders", expected: null, loaded: "2", difference: "2", missing: "expected" },
    { key: "2026-01-03", measure: "orders", expected: "1", loaded: null, difference: "-1", missing: "loaded" },
  ]);
});

test.each([
  ["3", "pass"],
  ["2.99", "fail"],
  ["3%", "pass"],
  ["2.99%", "fail"],
])("97 against 100 with a tolerance of %s is a %s", async (tolerate, status) => {
  expect((await reconcile({ totals: TOTALS.replace("97", "100"), rule: { tolerate } })).status).toBe(status);
});

test("days are those of the contract's time zone", async () => {
  const table = { ...ORDERS, rows: ORDERS.rows.map(([id, ts, amount]) => [id, `${ts}Z`, amount]) };
  const totals = "day,orders,total\n2026-01-01,1,0.1\n2026-01-02,3,97.2\n";
  expect((await reconcile({ table, totals, timezone: "Europe/Paris" })).status).toBe("pass");
});

test("control totals are read as people save them", async () => {
  const totals = "Totals\r\n\r\nDay;Orders;Total\r\n01.01.2026;2;0,30\r\n02.01.2026;2;97,00\r\n";
  expect((await reconcile({ totals })).status).toBe("pass");
});

test.each([
  ["bigint", ["9223372036854775807", "9223372036854775807"], "18446744073709551615", "-1"],
  ["decimal(30,18)", ["1.000000000000000001", "1"], "2.000000000000000002", "-0.000000000000000001"],
  ["double", ["0.1", "0.2"], "0.3", "0"],
])("a sum of %s is compared to its last true digit", async (type, values, expected, difference) => {
  const { comparison } = await reconcile({
    table: { types: { amount: type }, rows: values.map((value) => [value]) },
    totals: `total\n${expected}\n`,
    rule: { measures: { total: "sum(amount)" }, by: {} },
  });
  expect(comparison.totals).toMatchObject([{ expected, difference }]);
});

test("a malformed line was received, and counts", async () => {
  const site = newSite({ "data.csv": "id,n\n1,2\n3\n", "totals.csv": "orders\n2\n" });
  const rule = { ...BY_DAY, measures: { orders: "count(*)" }, by: {} };
  expect((await site.load({ source: { path: "data.csv" }, reconcile: [rule] })).broken).toEqual({
    well_formed: "warn 1",
  });
});

test("a total that cannot be read is an error, and not a zero", async () => {
  expect(await reconcile({ totals: TOTALS.replace("97", "n/a") })).toMatchObject({
    message: "totals.csv has 1 row whose keys or totals cannot be read.",
    outcome: "couldNotTell",
    published: [],
  });
});

test.each([
  ["ts", /2026-01-02/],
  ["amount", /97|98/],
])("a difference shows nothing of the personal column %s", async (name, values) => {
  const columns = declaredTypes(ORDERS);
  columns[name].pii = true;
  const { status, message, comparison } = await reconcile({ columns, totals: TOTALS.replace("97", "98") });
  expect(status).toBe("fail");
  expect(JSON.stringify({ message, comparison })).not.toMatch(values);
});
