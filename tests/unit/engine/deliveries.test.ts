import { rmSync, utimesSync } from "node:fs";
import { expect, test } from "vitest";
import { heldIn, ledger, newSite } from "../../support/engine";

const CONTRACT = {
  source: { path: "landing/orders-{delivery}.csv" },
  target: { path: "silver" },
  key: "id",
  columns: { id: { type: "bigint" }, amount: { type: "integer" } },
  expectations: [{ name: "positive", condition: "amount > 0", action: "fail" }],
  reconcile: [{ name: "totals", measures: { orders: "count(*)" }, against: { path: "totals.csv", delivery: "day" } }],
};

const dayOf = (night) => `2026-01-${String(night).padStart(2, "0")}`;
const fileOf = (night) => `landing/orders-${dayOf(night)}.csv`;

function newFeed() {
  const site = newSite();
  const totals = new Map();
  const feed = {
    ...site,
    promise(night, orders) {
      totals.set(night, `${dayOf(night)},${orders}\n`);
      site.write({ "totals.csv": `day,orders\n${[...totals.values()].join("")}` });
    },
    deliver(night, rows = [`${night}1,5`, `${night}2,5`]) {
      site.write({ [fileOf(night)]: `id,amount\n${rows.join("\n")}\n` });
      feed.promise(night, rows.length);
    },
    /** Each delivery taken, as "night outcome". */
    async run(options = {}, contract = CONTRACT) {
      const results = await site.checkAll(contract, options);
      return results.map(({ delivery, outcome }) => `${Number(delivery.slice(-2))} ${outcome}`);
    },
    ids: async () => (await site.read("silver/*.parquet")).map(([id]) => Number(id)),
  };
  return feed;
}

test("over two weeks each night is judged alone, and a stopped one does not fail those after it", async () => {
  const feed = newFeed();
  const nights = Array.from({ length: 14 }, (_, index) => index + 1);
  for (const night of nights) {
    feed.deliver(night, night === 5 ? ["51,-5"] : undefined);
    expect(await feed.run()).toEqual([`${night} ${night === 5 ? "badData" : "ok"}`]);
  }
  expect(await feed.ids()).toEqual(nights.flatMap((night) => (night === 5 ? [] : [night * 10 + 1, night * 10 + 2])));
});

test("a backlog is taken oldest first, and a rerun takes the newest again and duplicates nothing", async () => {
  const feed = newFeed();
  for (const night of [2, 10, 1]) feed.deliver(night);
  expect(await feed.run({ dryRun: true })).toEqual(["1 ok", "2 ok", "10 ok"]);
  expect(feed.list("silver")).toEqual([]);
  expect(await feed.run()).toEqual(["1 ok", "2 ok", "10 ok"]);
  expect(await feed.check(CONTRACT)).toMatchObject({ delivery: dayOf(10), rows: ledger(2, 2, 0, 0) });
  expect(await feed.ids()).toEqual([11, 12, 21, 22, 101, 102]);
});

test("a resend replaces the original, even with its size and time, and a bad one leaves it in place", async () => {
  const feed = newFeed();
  const backdate = () => utimesSync(feed.path(fileOf(1)), 1e9, 1e9);
  for (const night of [1, 2]) feed.deliver(night);
  backdate();
  await feed.run();
  feed.deliver(1, ["11,5", "13,5"]);
  backdate();
  expect(await feed.run()).toEqual(["1 ok"]);
  feed.deliver(1, ["14,0"]);
  expect(await feed.run()).toEqual(["1 badData"]);
  expect(await feed.ids()).toEqual([11, 13, 21, 22]);
});

test("late or mended control totals take their own night again, and no other", async () => {
  const feed = newFeed();
  for (const night of [1, 3]) feed.deliver(night);
  feed.promise(1, 3);
  feed.write({ [fileOf(2)]: "id,amount\n21,5\n" });
  expect(await feed.run()).toEqual(["1 badData", "2 couldNotTell", "3 ok"]);
  feed.promise(2, 1);
  expect(await feed.run()).toEqual(["2 ok"]);
  feed.promise(1, 2);
  expect(await feed.run()).toEqual(["1 ok"]);
  expect(await feed.ids()).toEqual([11, 12, 21, 31, 32]);
});

test("a changed contract takes the stopped nights again, and a lost file its own night", async () => {
  const feed = newFeed();
  for (const night of [1, 2, 3]) feed.deliver(night, night === 2 ? ["21,0"] : undefined);
  await feed.run();
  const looser = { ...CONTRACT, expectations: [] };
  expect(await feed.run({}, looser)).toEqual(["2 ok"]);
  rmSync(feed.path(`silver/delivery-${dayOf(1)}.parquet`));
  expect(await feed.run({}, looser)).toEqual(["1 ok"]);
});

test.each(["silver", "out"])("a key that another delivery has published to %s is quarantined", async (folder) => {
  const feed = newFeed();
  feed.deliver(1);
  feed.deliver(2, ["21,0"]);
  feed.deliver(3, ["21,5", "12,5"]);
  const results = await feed.checkAll(CONTRACT, folder === "out" ? { out: feed.path("out") } : {});
  expect(heldIn(results[2])).toEqual([`orders-${dayOf(3)}.csv:2 unique_key`]);
  expect((await feed.read(folder === "out" ? "out/accepted.parquet" : "silver/*.parquet")).map(([id]) => id)).toEqual([
    "11",
    "12",
    "21",
  ]);
  expect(feed.list(folder === "out" ? "silver" : "out")).toEqual([]);
});

test("a delivery can be named, and a file given by hand replaces the one of its name", async () => {
  const feed = newFeed();
  for (const night of [1, 2]) feed.deliver(night);
  await feed.run();
  expect(await feed.run({ delivery: dayOf(1) })).toEqual(["1 ok"]);
  await expect(feed.run({ delivery: "2026-01-1" })).rejects.toThrow(`Did you mean "${dayOf(1)}"?`);
  const input = `mail/orders-${dayOf(1)}.csv`;
  feed.write({ [input]: "id,amount\n11,5\n19,5\n" });
  expect(await feed.run({ input: feed.path(input) })).toEqual(["1 ok"]);
  expect(await feed.run()).toEqual(["2 ok"]);
  expect(await feed.ids()).toEqual([11, 19, 21, 22]);
});

test("files with one {delivery} are one delivery, and only the newest is judged for freshness", async () => {
  const [old, now] = ["2020-01-01T00:00:00Z", new Date().toISOString()];
  const site = newSite({
    "in/day=9/a.csv": `ts\n${old}\n`,
    "in/day=10/a.csv": `ts\n${old}\n`,
    "in/day=10/b.csv": `ts\n${now}\n`,
  });
  const results = await site.checkAll({
    source: { path: "in/day={delivery}" },
    freshness: { column: "ts", within: "1h" },
  });
  expect(results.map(({ delivery, rows, checks }) => [delivery, rows.received, checks.freshness.status])).toEqual([
    ["9", 1, "skipped"],
    ["10", 2, "pass"],
  ]);
});

test("a delivery that ran out of time is taken again", async () => {
  const feed = newFeed();
  for (const night of [1, 2]) feed.deliver(night);
  expect(await feed.run({ limits: { seconds: 0, memoryMib: 256 } })).toEqual(["1 couldNotTell", "2 couldNotTell"]);
  expect(await feed.run()).toEqual(["1 ok", "2 ok"]);
});

test("an empty resend does not erase a published delivery unless the contract allows no rows", async () => {
  const feed = newFeed();
  const contract = { ...CONTRACT, reconcile: [] };
  feed.deliver(1);
  await feed.run({}, contract);
  feed.write({ [fileOf(1)]: "" });
  expect(await feed.run({}, contract)).toEqual(["1 couldNotTell"]);
  expect(await feed.ids()).toEqual([11, 12]);
  expect(await feed.run({}, { ...contract, rowCount: { min: 0 } })).toEqual(["1 ok"]);
  expect(await feed.run({}, contract)).toEqual(["1 ok"]);
  expect(await feed.ids()).toEqual([]);
});

const PLAIN = { target: { path: "silver" }, columns: { id: { type: "bigint" } } };
const namesOf = (results) => results.map(({ delivery }) => delivery);

test.each([{ max: 100 }, { min: 1, action: "warn" }])("nor does the row count %o let it", async (rowCount) => {
  const feed = newFeed();
  const contract = { ...CONTRACT, reconcile: [], rowCount };
  feed.deliver(1);
  await feed.run({}, contract);
  feed.write({ [fileOf(1)]: "" });
  expect(await feed.run({}, contract)).toEqual(["1 couldNotTell"]);
});

test("files given by hand take their delivery from the whole path, one by one", async () => {
  const site = newSite({ "in/2026-01-01/orders.csv": "id\n1\n", "in/2026-01-02/orders.csv": "id\n2\n" });
  const contract = { ...PLAIN, source: { path: "in/{delivery}/orders.csv" } };
  for (const input of ["in/2026-01-01/orders.csv", "in/2026-01-02/orders.csv"])
    await site.check(contract, { input: site.path(input) });
  expect(namesOf(await site.checkAll(contract, { input: site.path("in/*/orders.csv") }))).toEqual([
    "2026-01-01",
    "2026-01-02",
  ]);
  expect(await site.read("silver/*.parquet")).toEqual([["1"], ["2"]]);
});

test("beside a wildcard a delivery is a whole date, and any other name that could end in two places is refused", async () => {
  const site = newSite({
    "o-2026-01-01-a.csv": "id\n1\n",
    "o-2026-01-01-b.csv": "id\n2\n",
    "o-2026-01-02-a.csv": "id\n3\n",
  });
  const contract = { ...PLAIN, source: { path: "o-{delivery}-*.csv" } };
  expect(namesOf(await site.checkAll(contract))).toEqual(["2026-01-01", "2026-01-02"]);
  site.write({ "o-week-1-a.csv": "id\n4\n" });
  await expect(site.checkAll(contract)).rejects.toThrow('could be "week" or "week-1"');
});

test("a rerun into --out keeps every delivery that was there", async () => {
  const feed = newFeed();
  for (const night of [1, 2]) feed.deliver(night);
  for (const _ of [1, 2]) expect(await feed.run({ out: feed.path("out") })).toEqual(["1 ok", "2 ok"]);
  expect(await feed.read("out/accepted.parquet")).toHaveLength(4);
});

test("a stopped delivery that was mended by hand is not undone by a later change of the contract", async () => {
  const feed = newFeed();
  feed.deliver(1, ["11,-5"]);
  feed.deliver(2);
  await feed.run();
  const input = `mail/orders-${dayOf(1)}.csv`;
  feed.write({ [input]: "id,amount\n19,5\n" });
  expect(await feed.run({ input: feed.path(input) })).toEqual(["1 ok"]);
  expect(await feed.run({}, { ...CONTRACT, expectations: [] })).toEqual(["2 ok"]);
  expect(await feed.ids()).toEqual([19, 21, 22]);
});

test("a load that a late reference stopped is tried again when the reference arrives", async () => {
  const feed = newFeed();
  const contract = {
    ...CONTRACT,
    expectations: [{ name: "known", column: "id", references: { path: "ids.csv" }, action: "fail" }],
  };
  feed.deliver(1);
  expect(await feed.run({}, contract)).toEqual(["1 couldNotTell"]);
  feed.write({ "ids.csv": "id\n11\n12\n21\n22\n" });
  feed.deliver(2);
  expect(await feed.run({}, contract)).toEqual(["1 ok", "2 ok"]);
});

test("freshness is judged each night when names do not sort by time, and a stray file does not end that", async () => {
  const site = newSite();
  const contract = { source: { path: "o-{delivery}.csv" }, freshness: { column: "ts", within: "1h" } };
  for (const name of ["31-03-2026", "test", "01-04-2026", "2026-04-02"]) {
    site.write({ [`o-${name}.csv`]: "ts\n2020-01-01T00:00:00Z\n" });
    expect(await site.check(contract)).toMatchObject({ delivery: name, outcome: "badData" });
  }
});

test("results show no value of a column that the contract leaves out, and nothing that the server would refuse", async () => {
  const site = newSite({
    "rows.csv": "id,code,email,salary\n1,a\u0001,private@example.com,731559\n",
    "totals.csv": "who,code,n\n",
  });
  const reconcile = [
    {
      name: "totals",
      measures: { n: "count(*)" },
      by: { who: "email", code: "code || chr(0)" },
      against: { path: "totals.csv" },
    },
  ];
  const expectations = [{ name: "top", measure: "max(salary)", max: 1 }];
  const { checks } = await site.check({
    source: { path: "rows.csv" },
    columns: { id: {}, code: {} },
    reconcile,
    expectations,
  });
  const shown = JSON.stringify(checks);
  expect(shown).toContain("(masked), a");
  expect(shown).toContain("max(salary) is out of range");
  expect(shown).not.toMatch(/private@|731559|\\u0000/);
});
