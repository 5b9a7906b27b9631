import { expect, test } from "vitest";
import { withQuery } from "@/lib/model/links";
import { joinNames } from "@/lib/model/listing";
import { DropRates } from "@/lib/model/views/drop-rates";
import { call, get, ok, sendRuns } from "@/tests/support/api";
import { auditOn, day, loadOn, runOn } from "@/tests/support/loads";
import { withEmptyStore } from "@/tests/support/store";

withEmptyStore();

const sendShop = () =>
  sendRuns(
    loadOn("orders", 7, 1000, 1000, { owner: "Sales" }),
    loadOn("orders", 6, 100, 50),
    loadOn("orders", 2, 900, 0, { rows: { received: 900, dropped: 4, quarantined: 6 } }),
    loadOn("orders", 1, 5000, 5000, { stopped: true }),
    loadOn("refunds", 2, 3000, 90, { owner: "sales" }),
    loadOn("clicks", 2, 6000, 0),
    auditOn("report", 2, "pass"),
  );
const rates = async (query = {}) => DropRates.parse(await get(withQuery("drop-rates", { range: "7d", ...query })));
const ranking = async (query) =>
  (await rates(query)).items.map((i) => [i.name, i.received, i.removed, i.rate, i.stopped]);

test("a period's rate sums counts first, and leaves out stopped loads and datasets without counts", async () => {
  await sendShop();
  expect(await ranking({})).toEqual([
    ["orders", 1000, 60, 0.06, 1],
    ["refunds", 3000, 90, 0.03, 0],
    ["clicks", 6000, 0, 0, 0],
  ]);
  expect((await rates()).overall).toMatchObject({ received: 10_000, removed: 150, rate: 0.015, stopped: 1 });
  expect(await ranking({ range: "30d", q: "ord" })).toEqual([["orders", 2000, 1060, 0.53, 1]]);
  expect(await rates({ sort: "received", limit: 1, cursor: 1 })).toMatchObject({
    items: [{ name: "refunds" }],
    next: "2",
    total: 3,
  });
});

test("a day without counts is a gap, and a stopped day has no rate", async () => {
  await sendShop();
  const { series, compared } = await rates({ datasets: "ORDERS,report" });
  expect(compared).toEqual(["orders", "report"]);
  expect(series).toMatchObject([
    {
      limit: 0.05,
      days: [
        { day: day(6), rate: 0.5 },
        { day: day(2), rate: 10 / 900 },
        { day: day(1), rate: null, stopped: 1 },
      ],
    },
    { days: [] },
  ]);
});

test("totals follow late runs, replaced deliveries, edits and merges", async () => {
  await sendShop();
  await rates();
  await sendRuns(loadOn("clicks", 5, 2000, 900, { delivery: "d1" }));
  expect((await ranking({}))[0]).toEqual(["clicks", 8000, 900, 0.1125, 0]);
  await sendRuns(loadOn("clicks", 0, 2000, 80, { delivery: "d1" }));
  await ok("PATCH", "datasets/clicks", { dropLimit: 0.2, owner: "growth" });
  expect((await rates()).items[2]).toMatchObject({ name: "clicks", rate: 0.01, limit: 0.2, owner: "growth" });
  await ok("POST", "datasets/orders/merge", { from: "refunds" });
  expect(await ranking({})).toEqual([
    ["orders", 4000, 150, 0.0375, 1],
    ["clicks", 8000, 80, 0.01, 0],
  ]);
});

test("owners are summed without regard to case, with one row for no owner", async () => {
  await sendShop();
  expect(await ranking({ by: "owner" })).toEqual([
    ["Sales", 4000, 150, 0.0375, 1],
    ["(none)", 6000, 0, 0, 0],
  ]);
  const { series } = await rates({ by: "owner", owners: "(none),SALES", from: day(2), to: day(2) });
  expect(series).toMatchObject([
    { name: "(none)", days: [{ received: 6000 }] },
    { name: "Sales", days: [{ received: 3900, removed: 100 }] },
  ]);
});

test("each expectation stands alone with its action, and a rule that stopped running has no rate", async () => {
  const rule = (name, action, failed) => ({ name, action, failed });
  const rows = { received: 1000, dropped: 40 };
  await sendRuns(
    runOn("orders", 2, {
      rows,
      checks: [rule("has_id", "drop", 40), rule("has_email", "drop", 30), rule("known", "warn", 500)],
    }),
    runOn("orders", 1, {
      rows,
      checks: [rule("has_id", "drop", 40), rule("known", "warn", 0), rule("clean", "drop", 0)],
    }),
  );
  const { items, series, overall } = await rates({ by: "expectation" });
  expect(overall.removed).toBe(80);
  expect(items).toEqual([
    { name: "known", dataset: "orders", action: "warn", received: 2000, failed: 500, rate: 0.25 },
    { name: "has_id", dataset: "orders", action: "drop", received: 2000, failed: 80, rate: 0.04 },
    { name: "has_email", dataset: "orders", action: "drop", received: 1000, failed: 30, rate: 0.03 },
  ]);
  expect(series.map(({ days }) => days.map(({ rate }) => rate))).toEqual([[0.5, 0], [0.04, 0.04], [0.03]]);
});

test("data older than the range is pointed to", async () => {
  await sendRuns(loadOn("old", 100, 10, 1), auditOn("old", 1, "pass"));
  expect(await rates()).toMatchObject({ newest: day(100), items: [], overall: { rate: null } });
  await sendRuns(loadOn("new", 1, 10, 1));
  expect([(await rates()).newest, (await rates({ datasets: "old" })).newest]).toEqual([day(1), day(100)]);
});

test("a name with a comma can be compared, and bad choices are refused with their cause", async () => {
  await sendRuns(loadOn("a,b%2c", 1, 10, 1));
  expect((await rates({ datasets: joinNames(["a,b%2c"]) })).compared).toEqual(["a,b%2c"]);
  const refusal = async (names) => (await call("GET", `drop-rates?datasets=${names}`)).body.error.message;
  expect(await refusal("nope")).toBe("There is no dataset named nope in production.");
  expect(await refusal("a,b,c,d,e,f,g")).toBe("datasets: takes up to 6 names");
});
