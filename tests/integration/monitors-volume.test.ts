import { describe, expect, test, vi } from "vitest";
import { DAY, HOUR, isoDay, isoTime, MINUTE } from "@/lib/model/time";
import { call, get, importText, ok } from "@/tests/support/api";
import {
  about,
  at,
  isWeekend,
  load,
  loads,
  monitors,
  run,
  time,
  timesUpTo,
  typesOf,
  withClock,
} from "@/tests/support/monitors";
import { withEmptyStore } from "@/tests/support/store";

withEmptyStore();
withClock();

const NIGHTS = timesUpTo("2026-06-10T02:00", 42);
const TONIGHT = "2026-06-11T02:00";
const send = (when, rows, rest?) => at(when, load(when, rows, rest));

describe.each([5, 16, 23])("a load every %i hours", (hours) => {
  const times = timesUpTo(TONIGHT, Math.round((60 * 24) / hours), hours * HOUR);
  const verdicts = async () => (await monitors("?range=90d")).completeness.verdicts.map(({ type }) => type);

  test("is not flagged on the days that its interval gives a load fewer or more", async () => {
    await at(TONIGHT, ...loads(times));
    expect((await monitors()).completeness.status).toBe("normal");
    expect(await verdicts()).toEqual([]);
  });

  test("is incomplete when its loads are half full", async () => {
    const isHalf = (when) => when > time(TONIGHT) - 2 * DAY;
    expect(typesOf(await at(TONIGHT, ...times.map((when) => load(when, isHalf(when) ? 500 : 1000))))).toEqual([
      "incomplete",
    ]);
  });
});

describe("a nightly load", () => {
  test("that is half full is incomplete at once, until it is sent again in full", async () => {
    await at(TONIGHT, ...NIGHTS.map((when) => load(when, about(1000, when), { delivery: isoDay(when / DAY) })));
    expect(await send(TONIGHT, 500, { delivery: "2026-06-11" })).toMatchObject({
      health: "unhealthy",
      because: expect.stringMatching(/^On 11 Jun it received 500 rows, \S+ of the usual .*; expected/),
      faults: [{ type: "incomplete", learned: true }],
    });
    expect(await send("2026-06-11T22:00", 1000, { delivery: "2026-06-11" })).toMatchObject({
      health: "healthy",
      faults: [],
    });
    expect(typesOf(await send("2026-06-12T02:00", 1000, { delivery: "2026-06-12" }))).toEqual([]);
    const { verdicts, points } = (await monitors()).completeness;
    expect(verdicts).toMatchObject([{ since: "2026-06-11T02:00:00Z", until: "2026-06-11T22:00:00Z" }]);
    expect(points.at(-2)).toMatchObject({ day: "2026-06-11", value: 1000, flagged: false });
  });

  test("that is doubled is flagged, and leaves health as it is", async () => {
    await at(TONIGHT, ...loads(NIGHTS));
    expect(await send(TONIGHT, 2000)).toMatchObject({ health: "healthy", faults: [{ type: "surplus" }] });
    expect((await get("datasets?health=attention")).items).toMatchObject([{ name: "orders", flags: ["surplus"] }]);
    expect(await get("overview")).toMatchObject({
      healthy: 1,
      needingAttention: 1,
      attention: [{ flags: ["surplus"] }],
    });
  });

  test("of 100 rows passes on a Saturday, and not on a Tuesday", async () => {
    const weeks = timesUpTo("2026-06-12T02:00", 42).map((when) => load(when, isWeekend(when) ? 100 : 1000));
    await at("2026-06-13T00:00", ...weeks);
    expect(typesOf(await send("2026-06-13T02:00", 100))).toEqual([]);
    await send("2026-06-14T02:00", 100);
    await send("2026-06-15T02:00", 1000);
    expect(typesOf(await send("2026-06-16T02:00", 100))).toEqual(["incomplete"]);
  });

  test("that makes up for a missed night is no surplus", async () => {
    await at(TONIGHT, ...loads(NIGHTS));
    expect(typesOf(await send("2026-06-12T02:00", 2000))).toEqual([]);
    expect((await monitors()).completeness.because).toContain("makes up for 1 missed day");
  });

  test("that wanders across midnight is still one a day", async () => {
    const times = timesUpTo("2026-06-10T00:00", 42).map((when, index) => when + (index % 3 === 0 ? -10 : 10) * MINUTE);
    await at("2026-06-10T12:00", ...loads(times));
    expect((await monitors()).completeness).toMatchObject({ status: "normal", verdicts: [] });
  });

  test("is not judged by a small run on the evening before", async () => {
    await at("2026-06-10T20:00", ...loads(NIGHTS));
    await send("2026-06-10T22:30", 20);
    expect(typesOf(await at("2026-06-11T01:59"))).toEqual([]);
    expect(typesOf(await send(TONIGHT, 1000))).toEqual([]);
  });

  test("that comes in parts is judged when they stop coming", async () => {
    await at(TONIGHT, ...loads(NIGHTS));
    expect(typesOf(await send(TONIGHT, 300, { part: 1 }))).toEqual([]);
    await send("2026-06-11T02:20", 200, { id: `run-${time(TONIGHT)}`, part: 2 });
    expect(typesOf(await at("2026-06-11T02:40"))).toEqual([]);
    expect(typesOf(await at("2026-06-11T03:00"))).toEqual(["incomplete"]);
  });
});

test("a day of three loads is judged when the last is due, and not before", async () => {
  const history = NIGHTS.flatMap((night) => [5, 10, 15].map((hours) => night + hours * HOUR));
  await at("2026-06-11T00:00", ...loads(history));
  await send("2026-06-11T07:00", 1000);
  expect(typesOf(await send("2026-06-11T12:00", 1000))).toEqual([]);
  expect((await monitors()).completeness.points.at(-1)).toMatchObject({ value: 2000, partial: true, flagged: false });
  expect(typesOf(await at("2026-06-11T17:30"))).not.toContain("incomplete");
  expect(typesOf(await at("2026-06-11T19:00"))).toContain("incomplete");
  expect(typesOf(await send("2026-06-11T20:00", 1000))).toEqual([]);
});

describe("an hourly feed", () => {
  test("is judged on its last 24 hours, and a load that catches up cures it", async () => {
    expect(typesOf(await at("2026-06-10T12:30", ...loads(timesUpTo("2026-06-10T12:00", 35 * 24, HOUR))))).toEqual([]);
    const thin = loads(timesUpTo("2026-06-11T06:00", 18, HOUR), 300);
    expect(await at("2026-06-11T06:45", ...thin)).toMatchObject({
      because: expect.stringMatching(/^In the 24 hours to 11 Jun/),
    });
    expect(typesOf(await send("2026-06-11T07:00", 13_000))).toEqual([]);
  });

  test.each(["2026-03-31T12:00", "2026-10-27T12:00"])("is calm through days of 23 and 25 hours (%s)", async (last) => {
    const hours = timesUpTo(last, 35 * 24, HOUR).map((when) => load(when, 1000, { owner: "sales" }));
    await at(last, ...hours);
    await ok("PATCH", "calendars/sales", { timezone: "Europe/Berlin" });
    expect(await monitors()).toMatchObject({
      completeness: { status: "normal", verdicts: [] },
      freshness: { status: "normal", verdicts: [] },
    });
  });
});

test("a continuous Lakeflow flow is not short of rows while its day is young", async () => {
  const event = (when) =>
    JSON.stringify({
      id: `event-${when}`,
      timestamp: isoTime(when),
      origin: { pipeline_id: "p", pipeline_name: "sales", update_id: "u1", flow_name: "orders" },
      event_type: "flow_progress",
      details: { flow_progress: { status: "RUNNING", metrics: { num_output_rows: 1000 } } },
    });
  vi.useFakeTimers({ toFake: ["Date"], now: time("2026-06-10T06:00") });
  await importText(
    "log",
    timesUpTo("2026-06-10T05:50", 28 * 8, 3 * HOUR)
      .map(event)
      .join("\n"),
  );
  expect(typesOf(await at("2026-06-10T06:00"))).toEqual([]);
  expect((await monitors()).completeness).toMatchObject({ status: "normal", verdicts: [] });
  expect(typesOf(await at("2026-06-11T00:01"))).toContain("incomplete");
});

describe("a table's total size", () => {
  const grown = NIGHTS.map((when, index) => run(when, { total: 5_000_000 + index * 10_000 }));
  const size = grown.at(-1).total;
  const audit = (when, total) => at(when, run(when, { total }));

  test("shows half a load by its growth, when it only grows", async () => {
    await at(TONIGHT, ...grown);
    expect((await audit(TONIGHT, size + 5000)).because).toMatch(/^On 11 Jun it grew by 5,000 rows/);
    expect((await monitors()).completeness.measure).toBe("growth");
  });

  test("shows a loss, and not its repair or a tidying", async () => {
    await at(TONIGHT, ...grown);
    expect((await audit(TONIGHT, 1_000_000)).because).toMatch(/^On 11 Jun it shrank by 4,410,000 rows/);
    expect(typesOf(await audit("2026-06-12T02:00", size + 20_000))).toEqual([]);
    expect(typesOf(await audit("2026-06-13T02:00", size - 50_000))).toEqual([]);
  });

  test("is not added up when it is read twice in a day, and shows a table that was emptied", async () => {
    await at(TONIGHT, ...NIGHTS.map((when) => run(when, { total: 500 })));
    await audit(TONIGHT, 500);
    expect(typesOf(await audit("2026-06-11T09:00", 500))).toEqual([]);
    expect((await audit("2026-06-11T10:00", 0)).because).toMatch(/^On 11 Jun it held 0 rows/);
  });
});

describe("stated limits", () => {
  test("hold from the second day, are not learned, and let a day return to normal", async () => {
    await send("2026-06-10T02:00", 1000);
    await ok("POST", "contracts", { text: "dataset: orders\nmonitors: { dayOnDay: 10% }" });
    expect(typesOf(await send(TONIGHT, 900))).toEqual([]);
    expect((await send("2026-06-12T02:00", 1800)).faults).toMatchObject([{ type: "surplus", learned: false }]);
    expect(typesOf(await send("2026-06-13T02:00", 900))).toEqual([]);
    expect(await send("2026-06-14T02:00", 809)).toMatchObject({
      health: "unhealthy",
      because: "On 14 Jun it received 809 rows, 10.1% fewer than the 900 of 13 Jun; its day-on-day limit is 10%.",
    });
    await ok("PATCH", "datasets/orders/monitors", { dayOnDay: 0.5 });
    expect(typesOf(await get("datasets/orders"))).toEqual([]);
    await ok("PATCH", "datasets/orders/monitors", { dayOnDay: null });
    expect((await monitors()).settings.dayOnDay).toBe(0.1);
  });

  test("outlast a monitor that is turned off", async () => {
    await at(TONIGHT, ...loads(NIGHTS), load(TONIGHT, 500));
    await ok("PATCH", "datasets/orders/monitors", { disabled: ["completeness"] });
    expect(await get("datasets/orders")).toMatchObject({ health: "healthy" });
    expect((await monitors()).completeness.status).toBe("off");
    await ok("PATCH", "datasets/orders/monitors", { weekOnWeek: 0.2 });
    expect((await get("datasets/orders")).faults).toMatchObject([
      { learned: false, because: expect.stringContaining("of 4 Jun; its week-on-week") },
    ]);
    expect((await call("PATCH", "datasets/orders/monitors", { weekOnWeek: 20 })).body.error.message).toContain(
      "fraction",
    );
  });
});

test("a new level that was expected is learned at once, and follows a merge", async () => {
  await at(TONIGHT, ...loads(NIGHTS), load(TONIGHT, 500));
  await ok("POST", "datasets/orders/monitors/completeness/expected", {});
  expect(await get("datasets/orders")).toMatchObject({ health: "healthy" });
  expect((await call("POST", "datasets/orders/monitors/completeness/expected", {})).status).toBe(409);
  await at(TONIGHT, run(TONIGHT, { dataset: "sales.orders", id: "other" }));
  await ok("POST", "datasets/sales.orders/merge", { from: "orders" });
  expect(typesOf(await send("2026-06-12T02:00", 505))).toEqual([]);
  expect((await monitors()).completeness).toMatchObject({ verdicts: [], expected: [{ at: "2026-06-11T02:00:00Z" }] });
});

test("a drop rate that jumps under its limit is flagged with its cause, and a small batch is not", async () => {
  const dropping = (when, received, noId, noDate) =>
    run(when, {
      rows: { received, dropped: noId + noDate },
      checks: [
        { name: "has_id", action: "drop", failed: noId },
        { name: "has_date", action: "drop", failed: noDate },
        { name: "known_country", action: "warn", failed: Math.min(received, noDate * 2) },
      ],
    });
  await at(TONIGHT, ...NIGHTS.map((when) => dropping(when, 40_000, 30, 10)), dropping("2026-06-10T09:00", 30, 1, 0));
  expect(typesOf(await get("datasets/orders"))).toEqual([]);
  expect(await at(TONIGHT, dropping(TONIGHT, 40_000, 30, 1170))).toMatchObject({
    health: "healthy",
    because: expect.stringContaining("Dropped 3% of 40,000 rows"),
    faults: [{ type: "jump", check: "has_date", learned: true }],
  });
  expect((await monitors()).dropRate.points.at(-1)).toMatchObject({ value: 0.03, flagged: true });
  await ok("POST", "datasets/orders/monitors/dropRate/expected", {});
  expect(typesOf(await get("datasets/orders"))).toEqual([]);
});
