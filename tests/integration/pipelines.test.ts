import { expect, test } from "vitest";
import { call, get, hoursAgo, ok, sendRuns } from "../support/api";
import { withEmptyStore } from "../support/store";

withEmptyStore();

let serial = 0;
function run(update, flow, status, fields = {}) {
  const checks = status ? [{ name: "ok", status }] : [];
  return {
    dataset: `db.${flow}`,
    id: `r${++serial}`,
    at: hoursAgo(100 - update),
    pipeline: "sales",
    update: `u${update}`,
    flow,
    checks,
    ...fields,
  };
}
const rows = (received, dropped, quarantined = 0) => ({ rows: { received, dropped, quarantined } });
const outcomesOf = ({ items }) => items.map(({ flow, cells }) => [flow, ...cells.map((cell) => cell?.outcome ?? null)]);
const idsOf = ({ updates }) => updates.map(({ id }) => id);

test("the grid has updates newest last, and the flows that failed most recently first", async () => {
  await sendRuns(
    run(3, "a", "pass"),
    run(3, "b", "warn"),
    run(3, "c", "pass"),
    run(3, "d", "error"),
    run(3, "e", null),
    run(1, "a", "pass"),
    run(1, "c", "fail"),
    run(2, "a", "pass"),
  );
  const grid = await get("pipelines/sales");
  expect(grid.updates.map(({ id, state }) => `${id} ${state}`)).toEqual(["u1 failed", "u2 completed", "u3 unknown"]);
  expect(outcomesOf(grid)).toEqual([
    ["d", null, null, "error"],
    ["c", "fail", null, "pass"],
    ["b", null, null, "warn"],
    ["a", "pass", "pass", "pass"],
    ["e", null, null, "unchecked"],
  ]);
  expect(grid.items[3].cells[0]).toMatchObject({ rows: null, dropRate: null });
});

test("of flows that warn, the one that dropped most is first", async () => {
  await sendRuns(run(1, "a", "warn"), run(1, "b", "warn", rows(1000, 1)), run(1, "c", "warn", rows(1000, 40)));
  expect((await get("pipelines/sales")).items.map(({ flow }) => flow)).toEqual(["c", "b", "a"]);
});

test("a flow's runs in one update are summed before the rate is taken, and a stopped one is left out", async () => {
  await sendRuns(
    run(1, "a", "warn", { ...rows(100, 40, 10), id: "worst" }),
    run(1, "a", "pass", rows(900, 0)),
    run(2, "a", "warn", rows(200, 2)),
    run(2, "a", "fail", { ...rows(500, 400), stopped: true, id: "halted" }),
  );
  const [{ cells, dropLimit }] = (await get("pipelines/sales")).items;
  expect(dropLimit).toBe(0.05);
  expect(cells).toMatchObject([
    {
      outcome: "warn",
      run: "worst",
      runs: 2,
      dropRate: 0.05,
      rows: { received: 1000, accepted: 950, dropped: 40, quarantined: 10 },
    },
    { outcome: "stopped", run: "halted", runs: 2, dropRate: 0.01, rows: { received: 200 } },
  ]);
});

test("a delivery that one update evaluates twice counts once, and an earlier update keeps its own result", async () => {
  const delivery = "day-1";
  await sendRuns(
    run(1, "a", "fail", { ...rows(100, 30), delivery }),
    run(2, "a", "fail", { ...rows(100, 20), delivery }),
    run(2, "a", "pass", { ...rows(100, 0), delivery, at: hoursAgo(97) }),
  );
  const expected = [
    { outcome: "fail", runs: 1, dropRate: 0.3 },
    { outcome: "pass", runs: 1, rows: { received: 100, dropped: 0 } },
  ];
  const grid = await get("pipelines/sales");
  expect(grid.items[0].cells).toMatchObject(expected);
  expect(grid.updates.map(({ state }) => state)).toEqual(["failed", "completed"]);
  await sendRuns(run(9, "a", "pass", { ...rows(100, 0), delivery }));
  expect((await get("pipelines/sales")).items[0].cells.slice(0, 2)).toMatchObject(expected);
});

test("the state that a source reports outranks what the runs show, and brings its message", async () => {
  const event = (eventType, facets = {}) => ({
    eventType,
    eventTime: hoursAgo(eventType === "START" ? 2 : 1),
    run: { runId: "0195590a-0000-7000-8000-000000000001", facets },
    job: { namespace: "jobs", name: "nightly" },
  });
  await ok("POST", "lineage", event("START"));
  expect((await get("pipelines")).items).toMatchObject([{ name: "nightly", latest: { state: "running" } }]);
  await ok("POST", "lineage", event("FAIL", { errorMessage: { message: "java.lang.OutOfMemoryError: heap" } }));
  const { updates, items } = await get("pipelines/nightly");
  expect(items).toEqual([]);
  expect(updates).toMatchObject([{ state: "failed", message: expect.stringContaining("OutOfMemoryError") }]);
});

test("updates and flows are paged, and an update can be asked for by id", async () => {
  await sendRuns(
    ...Array.from({ length: 29 }, (_, index) => run(index + 1, "f0", "pass")),
    ...Array.from({ length: 2000 }, (_, index) => run(30, `f${index}`, index === 1999 ? "fail" : "pass")),
  );
  const first = await get("pipelines/sales?updates=4&limit=2");
  expect(first).toMatchObject({
    total: 2000,
    next: "2",
    newer: 0,
    older: 26,
    items: [{ flow: "f1999" }, { flow: "f0" }],
  });
  expect(idsOf(first)).toEqual(["u27", "u28", "u29", "u30"]);
  expect(await get("pipelines/sales?cursor=1990")).toMatchObject({ next: null, items: { length: 10 } });
  expect((await get("pipelines/sales?q=F199")).total).toBe(11);
  expect(await get("pipelines/sales?updates=4&skip=28")).toMatchObject({ total: 1, older: 0, updates: { length: 2 } });
  expect(idsOf(await get("pipelines/sales?updates=4&update=u24"))).toEqual(["u23", "u24", "u25", "u26"]);
  expect((await call("GET", "pipelines/sales?update=u99")).body.error.message).toBe(
    "The pipeline sales has no update u99.",
  );
  expect((await call("GET", "pipelines/sales?environment=staging")).status).toBe(404);
});

test("the list has failed pipelines first, with their last 14 updates, and follows new runs", async () => {
  await sendRuns(
    run(1, "x", "pass", { pipeline: "Ads/EU" }),
    ...Array.from({ length: 20 }, (_, index) => run(index + 1, "a", index >= 18 ? "fail" : "pass")),
  );
  const list = await get("pipelines");
  expect(list).toMatchObject({
    all: 2,
    failed: 1,
    items: [{ name: "sales", latest: { id: "u20" } }, { name: "Ads/EU" }],
  });
  expect(list.items[0].recent.map(({ state }) => state)).toEqual([...Array(12).fill("completed"), "failed", "failed"]);
  expect(await get("pipelines?state=completed&q=ads")).toMatchObject({ total: 1, all: 2 });
  expect((await get("pipelines/Ads%2FEU")).total).toBe(1);

  await sendRuns(run(21, "a", "pass"));
  expect(await get("pipelines?limit=1")).toMatchObject({ failed: 0, next: "1", items: [{ name: "Ads/EU" }] });
});

test("an update whose end never arrives does not stay running", async () => {
  const run = { runId: "0195590a-0000-7000-8000-000000000002" };
  await ok("POST", "lineage", {
    eventType: "START",
    eventTime: hoursAgo(24 * 8),
    run,
    job: { namespace: "jobs", name: "lost" },
  });
  expect((await get("pipelines")).items).toMatchObject([{ name: "lost", latest: { state: "unknown" } }]);
});
