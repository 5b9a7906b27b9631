import { parse } from "csv-parse/sync";
import { expect, test } from "vitest";
import { DatasetList } from "@/lib/model/views/dataset-list";
import { call, get, ok, sendRuns } from "@/tests/support/api";
import { auditOn, loadOn, runOn } from "@/tests/support/loads";
import { withEmptyStore } from "@/tests/support/store";

withEmptyStore();

const sendShop = () =>
  sendRuns(
    loadOn("sales.orders", 3, 1000, 80, { owner: "Sales", inputs: ["feed"] }),
    loadOn("sales.refunds", 1, 1000, 0, { owner: "billing", inputs: ["sales.orders"], consumers: [{ name: "Board" }] }),
    auditOn("web.clicks", 2, "fail", { owner: "growth" }),
    auditOn("web.visits", 0, "error"),
  );
const names = async (query) => (await get(`datasets?${query}`)).items.map(({ name }) => name).join(" ");

test("the list is worst first, then by impact, and holds no consumers", async () => {
  await sendShop();
  const { items, next, total } = DatasetList.parse(await get("datasets"));
  expect([next, total]).toEqual([null, 5]);
  expect(items.map(({ name }) => name)).toEqual(["sales.orders", "web.clicks", "web.visits", "sales.refunds", "feed"]);
  expect(items[0]).toMatchObject({
    health: "unhealthy",
    owner: "Sales",
    because: "Dropped 8% of 1,000 rows, over its limit of 5%. All of them broke has_id.",
    dropRate: 0.08,
    impact: { datasets: 1, consumers: 1 },
    checks: [{ name: "has_id", status: "warn" }],
  });
});

test.each([
  ["q=SALES+ord", "sales.orders"],
  ["q=growth", "web.clicks"],
  ["q=%25", ""],
  ["health=attention", "sales.orders web.clicks web.visits"],
  ["health=unmonitored", "feed"],
  ["schema=Web&health=unknown", "web.visits"],
  ["schema=(none)", "feed"],
  ["owner=sales", "sales.orders"],
  ["owner=(none)", "web.visits feed"],
  ["kind=uniqueness", "web.clicks web.visits"],
  ["kind=uniqueness&kindHealth=unhealthy", "web.clicks"],
  ["sort=name&order=desc", "web.visits web.clicks sales.refunds sales.orders feed"],
  ["sort=impact", "feed sales.orders sales.refunds web.clicks web.visits"],
  ["sort=lastRun", "web.visits sales.refunds web.clicks sales.orders feed"],
  ["sort=owner", "sales.refunds web.clicks sales.orders feed web.visits"],
  ["sort=dropRate&order=asc", "sales.refunds sales.orders feed web.clicks web.visits"],
])("%s lists %j", async (query, expected) => {
  await sendShop();
  expect(await names(query)).toBe(expected);
});

test("pages follow each other, and the order follows new results", async () => {
  await sendShop();
  const { next } = await get("datasets?limit=3");
  expect(await names(`limit=3&cursor=${next}`)).toBe("sales.refunds feed");
  await sendRuns(loadOn("sales.orders", 0, 1000, 0));
  expect(await names("limit=2")).toBe("web.clicks web.visits");
  await sendRuns(auditOn("a.new", 0, "fail"));
  expect(await names("limit=2")).toBe("a.new web.clicks");
});

test("retired datasets are listed only when asked for, and retired checks never", async () => {
  await sendShop();
  await sendRuns(auditOn("sales.orders", 1, "pass"));
  await ok("PATCH", "datasets/web.clicks", { retired: true });
  await ok("PATCH", "datasets/sales.orders/checks/has_id", { retired: true });
  expect(await names("schema=web")).toBe("web.visits");
  expect(await names("health=retired")).toBe("web.clicks");
  expect((await get("datasets?q=orders")).items[0].checks).toMatchObject([{ name: "unique_id" }]);
});

test("activity is the last 14 runs, and 30 days in which no counts is a gap", async () => {
  await sendRuns(
    ...Array.from({ length: 20 }, () => auditOn("a", 50, "pass")),
    loadOn("a", 43, 900, 9),
    loadOn("a", 43, 100, 11),
    loadOn("a", 41, 100, 90, { stopped: true }),
    loadOn("a", 40, 100, 0),
    runOn("b", 0),
  );
  const [a, b] = (await get("datasets?activity=true&checks=false&sort=name")).items;
  expect(a.checks).toBeUndefined();
  expect(a.activity.dailyRates).toEqual([...Array(26).fill(null), 0.02, null, null, 0]);
  expect(a.activity.runs.map(({ status, stopped }) => (stopped ? "stopped" : status))).toEqual([
    ...Array(10).fill("pass"),
    "warn",
    "warn",
    "stopped",
    "pass",
  ]);
  expect(b.activity.runs).toEqual([{ status: null, stopped: false }]);
});

test("the export holds the whole filtered list, past a page", async () => {
  await sendRuns(
    ...Array.from({ length: 60 }, (_, index) => loadOn(`many.t${index}`, 1, 1000, index)),
    runOn("other", 1),
  );
  const { text, headers } = await call("GET", "datasets.csv?schema=many&sort=dropRate");
  const rows = parse(text, { columns: true });
  expect(headers.get("content-disposition")).toContain("attachment");
  expect(rows).toHaveLength(60);
  expect(rows[0]).toMatchObject({ dataset: "many.t59", health: "unhealthy", drop_rate: "0.059", owner: "" });
});

test("no exported cell starts a formula", async () => {
  const checks = [{ name: "-2+3", status: "fail" }];
  await sendRuns(runOn("=1+1", 1, { owner: '@SUM(1,"2")\n+3', checks }));
  expect(parse((await call("GET", "datasets.csv")).text, { columns: true })).toMatchObject([
    { dataset: "'=1+1", owner: `'@SUM(1,"2")\n+3`, because: "'-2+3 failed." },
  ]);
});

test.each([
  ["cursor=abc", "cursor:"],
  ["sort=colour", "sort:"],
  ["kindHealth=healthy", "kindHealth: needs a kind"],
])("%s is refused with its cause", async (query, message) => {
  const { status, body } = await call("GET", `datasets?${query}`);
  expect([status, body.error.message]).toEqual([400, expect.stringContaining(message)]);
});
