// A row keeps its work, and a masked value stays hidden, when a contract changes or datasets merge.
import { expect, test } from "vitest";
import { call, get, hoursAgo, ok, sendRuns } from "../support/api";
import { act, balancedLedger, dataset, newPipeline, ORDERS, rowsOf } from "../support/quarantine";
import { withEmptyStore } from "../support/store";

withEmptyStore();

const merge = () => call("POST", `datasets/${dataset}/merge`, { from: "shop.old" });
const held = (values, origin) => ({ reasons: ["bad"], values, origin });
const sendContract = async (contract) => (await ok("POST", "contracts", { text: JSON.stringify(contract) })).version;

test("a row that a declared type respells keeps its repair or its state, and reaches the target once", async () => {
  const expectations = ORDERS.expectations.slice(0, 2);
  const pipeline = newPipeline({ columns: { ...ORDERS.columns, amount: "text" }, expectations });
  await pipeline.load("mon", ["1,1.5,eur,a@x", "2,2.5,eur,b@x", "3,3.5,eur,c@x", "4,4.5,EUR,d@x"]);
  const [first, second, third] = (await rowsOf()).sort((a, b) => a.id - b.id).map(({ id }) => id);
  await act("repair", { filter: { ids: [first, third] }, set: { currency: "EUR" } });
  await act("discard", { filter: { ids: [second] }, reason: "A test order." });
  await act("release", { filter: { ids: [third] } });
  pipeline.setContract({ columns: ORDERS.columns });
  await pipeline.check();
  expect((await rowsOf()).map(({ values }) => `${values.amount} ${values.currency}`).sort()).toEqual([
    "1.50 EUR",
    "3.50 EUR",
  ]);
  await act("release", { filter: {} });
  expect(await pipeline.ids()).toEqual([1, 3, 4]);
  expect(await balancedLedger()).toMatchObject({ released: 2, discarded: 1, pending: 0 });
});

test("a table's respelt row is known by its key and its other columns", async () => {
  async function load(type, hours, amount, note) {
    const source = { connection: "shop", table: "staged" };
    const columns = { amount: type, note: "text" };
    const contract = await sendContract({ dataset, source, mode: "load", key: ["id"], columns });
    const quarantine = [held({ id: "1", amount, note: "a" }), held({ id: "2", amount, note })];
    await sendRuns({ dataset, id: type, at: hoursAgo(hours), delivery: "mon", contract, quarantine });
  }
  await load("text", 2, "1.5", "b");
  await act("repair", { filter: {}, set: { note: "mended" } });
  await load("decimal(8,2)", 1, "1.50", "changed");
  expect((await rowsOf()).map(({ values }) => values.note).sort()).toEqual(["changed", "mended"]);
});

test("a merge that would supersede pending rows is refused, until they are dealt with", async () => {
  const load = (name, hours) => ({
    dataset: name,
    id: name,
    at: hoursAgo(hours),
    delivery: "mon",
    quarantine: [held({ name })],
  });
  await sendRuns(load("shop.old", 2), load(dataset, 1));
  const refusal = await merge();
  expect([refusal.status, refusal.body.error.message]).toEqual([
    409,
    expect.stringContaining("1 pending row, in mon of shop.old"),
  ]);
  await act("discard", { dataset: "shop.old", filter: {}, reason: "Sent again." });
  expect((await merge()).status).toBe(200);
  expect(await rowsOf()).toHaveLength(1);
});

async function reconcile(name) {
  const against = { path: "control.csv" };
  const contract = await sendContract({
    dataset: name,
    columns: { salary: "bigint" },
    reconcile: [{ name: "pay", measures: { top: "max(salary)" }, against }],
  });
  const totals = [{ measure: "top", expected: "987654", loaded: "987655", difference: "1" }];
  const checks = [
    { name: "pay", status: "fail", message: "top is 987655", comparison: { totals, differences: [], more: 0 } },
  ];
  await sendRuns({ dataset: name, id: name, at: hoursAgo(0), mode: "audit", contract, checks });
}

async function everythingShown() {
  const incidents = (await get("incidents")).items;
  const paths = [`datasets/${dataset}`, `datasets/${dataset}/runs`, ...incidents.map(({ id }) => `incidents/${id}`)];
  return JSON.stringify([incidents, await Promise.all(paths.map((path) => get(path)))]);
}

const maskSalary = () => ok("PATCH", "quarantine/columns", { dataset, column: "salary", masked: true });

test("a column that is masked by hand leaves the results and the incidents that showed it", async () => {
  await reconcile(dataset);
  expect(await everythingShown()).toContain("98765");
  await maskSalary();
  expect(await everythingShown()).not.toContain("98765");
});

test("it also leaves those that a merge brings", async () => {
  await sendContract({ dataset, columns: { salary: "bigint" } });
  await maskSalary();
  await reconcile("shop.old");
  await get("incidents");
  expect((await merge()).status).toBe(200);
  expect(await everythingShown()).not.toContain("98765");
});
