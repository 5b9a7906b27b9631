import { expect, test } from "vitest";
import { Overview } from "@/lib/model/views/overview";
import { call, get, ok, sendRuns } from "@/tests/support/api";
import { auditOn, day, loadOn, runOn } from "@/tests/support/loads";
import { withEmptyStore } from "@/tests/support/store";

withEmptyStore();

const sendShop = () =>
  sendRuns(
    auditOn("sales.orders", 4, "pass", { owner: "Sales", inputs: ["raw.orders"] }),
    auditOn("sales.orders", 2, "fail"),
    auditOn("sales.revenue", 3, "pass", { owner: "sales", inputs: ["sales.orders"], consumers: [{ name: "Board" }] }),
    auditOn("web.visits", 1, "error"),
    loadOn("web.clicks", 1, 1000, 10, { inputs: ["web.visits"] }),
    auditOn("web.funnel", 1, "pass", { inputs: ["web.clicks"] }),
  );

test("with nothing monitored there is no percentage, not 100%", async () => {
  expect(await get("overview")).toMatchObject({ healthy: 0, percentHealthy: null, coverage: null, trend: [] });
});

test("percent healthy leaves out unmonitored datasets, and coverage shows them", async () => {
  await sendShop();
  const overview = Overview.parse(await get("overview"));
  expect(overview).toMatchObject({ healthy: 3, unhealthy: 1, unknown: 1, unmonitored: 1, percentHealthy: 60 });
  expect(overview.coverage).toBeCloseTo(83.333);
  expect(await get("overview?environment=staging")).toMatchObject({ healthy: 0, attention: [] });
});

test("the trend carries health over quiet days, and from before the range", async () => {
  await sendShop();
  const percents = async (query) => (await get(`overview?${query}`)).trend.map((d) => [d.day, d.percentHealthy]);
  expect(await percents("range=7d")).toEqual([100, 100, 50, 60, 60].map((percent, index) => [day(4 - index), percent]));
  expect(await percents(`from=${day(2)}&to=${day(2)}`)).toEqual([[day(2), 50]]);
  expect(await percents(`from=${day(0)}&to=${day(-3)}`)).toEqual([[day(0), 60]]);
});

test("one consumer downstream outweighs more datasets", async () => {
  await sendShop();
  expect((await get("overview")).attention).toMatchObject([
    {
      name: "sales.orders",
      because: "unique_id failed.",
      healthSince: expect.stringContaining(day(2)),
      owner: "Sales",
      impact: { consumers: 1, datasets: 1 },
      consumers: ["Board"],
    },
    { name: "web.visits", health: "unknown", impact: { consumers: 0, datasets: 2 }, consumers: [] },
  ]);
});

test("the next answer already holds a new result, a new edge and a retirement", async () => {
  await sendShop();
  await get("overview");
  await sendRuns(
    auditOn("web.funnel", 0, "fail", { consumers: [{ name: "Ads" }] }),
    auditOn("sales.orders", 0, "pass"),
  );
  expect((await get("overview")).attention).toMatchObject([
    { name: "web.visits", consumers: ["Ads"] },
    { name: "web.funnel", consumers: ["Ads"] },
  ]);
  await ok("PATCH", "datasets/web.visits", { retired: true });
  const overview = await get("overview");
  expect(overview).toMatchObject({ percentHealthy: 75, retired: 1 });
  expect(overview.trend.at(-1).percentHealthy).toBe(75);
});

test("groups come worst first, and owners match without regard to case", async () => {
  await sendShop();
  const { groups } = await get("overview");
  const rows = ({ items }) =>
    items.map((g) => [g.name?.toLowerCase(), g.healthy, g.unhealthy, g.unknown, g.unmonitored]);
  expect(rows(groups.schema)).toEqual([
    ["sales", 1, 1, 0, 0],
    ["web", 2, 0, 1, 0],
    ["raw", 0, 0, 0, 1],
  ]);
  expect(rows(groups.owner)).toEqual([
    ["sales", 1, 1, 0, 0],
    [undefined, 2, 0, 1, 1],
  ]);
  expect(rows(groups.kind)).toEqual([
    ["uniqueness", 2, 1, 1, 2],
    ["validity", 1, 0, 0, 5],
  ]);
  expect(await get("overview/groups?by=schema&limit=1&cursor=1")).toMatchObject({
    items: [{ name: "web", coverage: 100 }],
    next: "2",
    total: 3,
  });
});

test("movers are the furthest from their usual rate, up or down", async () => {
  const loads = (name, drops) => drops.map((dropped, index) => loadOn(name, 2 - index, 1000, dropped));
  await sendRuns(...loads("up", [1, 1, 81]), ...loads("down", [40, 40, 10]), ...loads("steady", [30, 30, 30]));
  const { movers, drops } = await get("overview");
  expect(movers).toMatchObject([
    { name: "up", usualRate: 0.001, dropRate: 0.081 },
    { name: "down", usualRate: 0.04, dropRate: 0.01 },
  ]);
  expect(drops).toMatchObject({ received: 9000, removed: 263 });
});

test("the backlog counts waiting rows, and not a stopped load's sample", async () => {
  const holding = (name, ago, count, rest = {}) =>
    runOn(name, ago, {
      rows: { received: 1000, quarantined: count },
      quarantine: Array.from({ length: count }, () => ({ reasons: ["has_id", "has_email"] })),
      ...rest,
    });
  await sendRuns(holding("a", 5, 1), holding("b", 3, 2), holding("b", 1, 2), holding("c", 9, 7, { stopped: true }));
  expect((await get("overview")).quarantine).toMatchObject({
    pending: 5,
    queues: 2,
    oldestAt: expect.stringContaining(day(5)),
    largest: [
      { name: "b", pending: 4 },
      { name: "a", pending: 1 },
    ],
  });
});

test.each([
  ["range=5d", "range:"],
  ["from=2026-02-30", "from: is not a day"],
  ["to=yesterday", "to: is not a day"],
  ["from=2026-03-02&to=2026-03-01", "from: is after the range's last day, 2026-03-01"],
  ["from=2020-01-01&to=2026-01-01", "at most 731 days"],
])("the range %s is refused with its cause", async (query, message) => {
  const { status, body } = await call("GET", `overview?${query}`);
  expect([status, body.error.message]).toEqual([400, expect.stringContaining(message)]);
});
