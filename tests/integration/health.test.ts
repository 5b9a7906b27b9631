import { afterEach, describe, expect, test, vi } from "vitest";
import { DAY } from "@/lib/model/time";
import { db } from "@/lib/platform/store/current";
import { sweepHealth } from "@/lib/services/health/sweep";
import { call, hoursAgo, importText, sendRuns } from "@/tests/support/api";
import { storedDataset, storedRows } from "@/tests/support/state";
import { withEmptyStore } from "@/tests/support/store";

withEmptyStore();
afterEach(() => vi.useRealTimers());

let nextId = 0;
const run = (hours, rest) => ({ dataset: "orders", id: `run-${nextId++}`, at: hoursAgo(hours), ...rest });
const audit = (hours, statuses) =>
  run(hours, { checks: Object.entries(statuses).map(([name, status]) => ({ name, status })) });
const load = (hours, received, dropped, rest = {}) =>
  run(hours, { rows: { received, dropped }, checks: [{ name: "has_id", action: "drop", failed: dropped }], ...rest });

async function after(...runs) {
  for (const each of runs) await sendRuns(each);
  return storedDataset("orders");
}

async function totals() {
  const { _sum } = await db().prisma.ownerDay.aggregate({
    _sum: { received: true, dropped: true, quarantined: true, stopped: true },
  });
  return _sum;
}

describe("health", () => {
  test("comes from the newest result by event time, not by arrival", async () => {
    expect(await after(audit(1, { a: "pass" }), audit(5, { a: "fail" }))).toMatchObject({ health: "healthy" });
  });

  test("a tie takes the worse", async () => {
    const passing = audit(1, { a: "pass" });
    const failing = { ...audit(1, { a: "fail" }), at: passing.at };
    expect(await after(failing, passing)).toMatchObject({ health: "unhealthy", because: "a failed." });
  });

  test("a run that leaves a check out, or skips it, does not clear it", async () => {
    const dataset = await after(
      audit(3, { a: "fail", b: "pass" }),
      audit(2, { b: "pass" }),
      audit(1, { a: "skipped" }),
    );
    expect(dataset).toMatchObject({ health: "unhealthy", healthSince: expect.closeTo(Date.now() - 3 * 3_600_000, -5) });
  });

  test("warnings leave a dataset healthy", async () => {
    expect(await after(audit(1, { a: "warn", b: "pass" }))).toMatchObject({ health: "healthy", warnings: 1 });
  });

  test.each([
    ["an error", audit(1, { a: "error", b: "pass" }), "unknown"],
    ["an empty list of checks", audit(1, {}), "unknown"],
    ["a result from over a week ago", audit(24 * 7 + 1, { a: "pass" }), "unknown"],
    ["a run that skipped everything", audit(1, { a: "skipped" }), "unmonitored"],
  ])("%s is never green", async (_, sent, health) => {
    expect(await after(sent)).toMatchObject({ health });
  });

  test("silence turns a dataset unknown with no new run, and the next run mends it", async () => {
    await after(audit(1, { a: "pass" }));
    vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 8 * DAY });
    await sweepHealth();
    expect(await storedDataset("orders")).toMatchObject({
      health: "unknown",
      because: expect.stringContaining("Nothing has reported"),
    });
    expect(await after(audit(0, { a: "pass" }))).toMatchObject({ health: "healthy" });
  });

  test("broken rows only warn in a load that removed them, and fail an audit", async () => {
    const checks = [{ name: "unique_id", action: "quarantine", passed: 999, failed: 1 }];
    expect(await after(run(2, { checks, rows: { received: 1000, quarantined: 1 } }))).toMatchObject({
      health: "healthy",
    });
    expect(await after(run(1, { checks }))).toMatchObject({
      health: "unhealthy",
      because: "unique_id failed on 1 of 1,000 rows.",
    });
  });

  test("a completed flow clears its earlier violation", async () => {
    const violation = { name: "positive", action: "fail", status: "fail", build: "build" };
    const stopped = run(2, { stopped: true, checks: [{ name: "build", kind: "build", status: "fail" }, violation] });
    expect(await after(stopped)).toMatchObject({ health: "unhealthy" });
    expect(await after(run(1, { mode: "load", checks: [{ name: "build", status: "pass" }] }))).toMatchObject({
      health: "healthy",
    });
  });

  test("environments never mix", async () => {
    await sendRuns(audit(1, { a: "pass" }), { ...audit(1, { a: "fail" }), environment: "Staging" });
    const datasets = await db().prisma.dataset.findMany({
      select: { environment: true, health: true },
      orderBy: { environment: "asc" },
    });
    expect(datasets).toEqual([
      { environment: "production", health: "healthy" },
      { environment: "staging", health: "unhealthy" },
    ]);
  });

  test("names match without regard to case or quoting", async () => {
    await sendRuns(
      ...['"Sales"."Orders"', "`sales`.`ORDERS`", "[sales].[orders]"].map((dataset) => ({ ...audit(1, {}), dataset })),
    );
    expect(await db().prisma.dataset.findMany({ select: { name: true } })).toEqual([{ name: "sales.orders" }]);
  });
});

describe("the drop limit", () => {
  test("is compared unrounded", async () => {
    expect(await after(load(2, 100_000, 5000))).toMatchObject({ health: "healthy", dropRate: 0.05 });
    expect(await after(load(1, 100_000, 5001))).toMatchObject({
      health: "unhealthy",
      because: expect.stringContaining("Dropped 5,001 of 100,000 rows, over its limit of 5%"),
    });
  });

  test("says the usual rate and the rule behind the drops", async () => {
    const checks = [
      { name: "has_id", action: "drop", failed: 3237 },
      { name: "has_date", action: "drop", failed: 100 },
      { name: "known_currency", action: "warn", failed: 3300 },
    ];
    const dataset = await after(load(72, 40_000, 40), load(48, 40_000, 40), load(1, 41_200, 3337, { checks }));
    expect(dataset.because).toBe(
      "Dropped 8.1% of 41,200 rows, over its limit of 5%; usually 0.1%. 97% of them broke has_id.",
    );
  });

  test("small runs are pooled up to 100 rows", async () => {
    expect(await after(load(4, 5000, 0), load(3, 60, 0), load(2, 30, 1), load(1, 10, 2))).toMatchObject({
      health: "healthy",
      dropRate: 0.03,
    });
  });

  test("a source without counts has no rate, and an empty load leaves the rate alone", async () => {
    expect(await after(run(3, { written: 10, checks: [{ name: "build", status: "pass" }] }))).toMatchObject({
      dropRate: null,
    });
    expect(await after(load(2, 1000, 100), load(1, 0, 0))).toMatchObject({ health: "unhealthy", dropRate: 0.1 });
  });
});

describe("a stopped load", () => {
  const quarantine = [{ reasons: ["has_id"], values: { id: null } }];
  const stopped = (hours, rest = {}) =>
    run(hours, { stopped: true, rows: { received: 1000, quarantined: 600 }, quarantine, ...rest });

  test("is unhealthy until the next load, queues nothing and stays out of rates", async () => {
    expect(await after(load(3, 1000, 1), stopped(2), audit(1.5, { a: "pass" }))).toMatchObject({
      health: "unhealthy",
      because: "The last load was stopped.",
      dropRate: 0.001,
      pending: 0,
    });
    expect(await totals()).toEqual({ received: 1000, dropped: 1, quarantined: 0, stopped: 1 });
    expect(await after(load(1, 1000, 1))).toMatchObject({ health: "healthy" });
  });

  test("replaces nothing, while a resend that publishes replaces the ledger and the pending rows", async () => {
    const first = run(50, { delivery: "monday", rows: { received: 1000, quarantined: 1 }, quarantine });
    expect(await after(first, stopped(2, { delivery: "monday" }))).toMatchObject({ pending: 1 });
    expect(await after(load(1, 1010, 0, { delivery: "monday" }))).toMatchObject({ health: "healthy", pending: 0 });
    expect(await totals()).toEqual({ received: 1010, dropped: 0, quarantined: 0, stopped: 1 });
    const rows = await storedRows();
    expect(rows.map(({ state }) => state)).toEqual(["superseded", "sample"]);
  });
});

describe("a Lakeflow update that crashes before naming a flow", () => {
  const event = (update, hours, type, details, flow?) =>
    JSON.stringify({
      id: `${update} ${type} ${hours}`,
      timestamp: hoursAgo(hours),
      origin: { pipeline_id: "p", pipeline_name: "sales", update_id: update, flow_name: flow },
      event_type: type,
      details: { [type]: details },
    });
  const completed = [
    event("u1", 9, "flow_progress", { status: "COMPLETED" }, "orders"),
    event("u1", 8, "update_progress", { state: "COMPLETED" }),
  ].join("\n");
  const crashed = event("u2", 2, "update_progress", { state: "FAILED" });

  test.each([
    ["after", [completed, crashed]],
    ["before", [crashed, completed]],
  ])("fails the last update's tables, arriving %s it", async (_, files) => {
    for (const text of files) await importText("log", text);
    expect(await storedDataset("orders")).toMatchObject({ health: "unhealthy", because: "Its build failed." });
  });

  test("stops blaming them when the rest of its log shows which flow failed", async () => {
    for (const text of [completed, crashed, event("u2", 3, "flow_progress", { status: "FAILED" }, "returns")])
      await importText("log", text);
    expect(await storedDataset("orders")).toMatchObject({ health: "healthy" });
    expect(await storedDataset("returns")).toMatchObject({ health: "unhealthy" });
  });
});

test("a time over an hour ahead is refused", async () => {
  const { status, body } = await call("POST", "runs", { runs: [audit(-2, { a: "pass" })] });
  expect([status, body.error.message]).toEqual([400, expect.stringContaining("over an hour ahead")]);
});
