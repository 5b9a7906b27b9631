import { describe, expect, test, vi } from "vitest";
import { DAY, HOUR, isoDay, isoTime } from "@/lib/model/time";
import { judgeDue } from "@/lib/services/monitors/run";
import { call, get, importText, ok, sendRuns } from "@/tests/support/api";
import {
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
import { storedDataset, storedState } from "@/tests/support/state";
import { resetStore, withEmptyStore } from "@/tests/support/store";

withEmptyStore();
withClock();

// 10 June 2026 is a Wednesday.
const NIGHTS = timesUpTo("2026-06-10T02:00", 30);
const BUILT = { checks: [{ name: "build", kind: "build", status: "pass" }] };

test("a nightly table turns stale when nothing arrives, and its next load cures it", async () => {
  expect(await at("2026-06-11T03:00", ...loads(NIGHTS))).toMatchObject({ health: "healthy", faults: [] });
  const because = "Usually updates nightly at about 02:00 UTC; nothing since 10 Jun 2026, 02:00 UTC.";
  const stale = await at("2026-06-12T09:00");
  expect(stale).toMatchObject({ health: "unhealthy", because, faults: [{ type: "stale", learned: true, because }] });
  expect(stale.healthSince).toMatch(/^2026-06-11T0[345]/);
  expect((await get("datasets?kind=freshness&kindHealth=unhealthy")).total).toBe(1);

  expect(await at("2026-06-12T10:00", load("2026-06-12T10:00", 1000))).toMatchObject({
    health: "healthy",
    healthSince: "2026-06-12T10:00:00Z",
  });
  expect((await get("overview")).trend.slice(-3).map(({ unhealthy }) => unhealthy)).toEqual([0, 1, 0]);
  expect((await get("datasets?kind=freshness&kindHealth=healthy")).total).toBe(1);
  const { points, verdicts } = (await monitors()).freshness;
  expect(points.filter(({ flagged }) => flagged)).toMatchObject([{ day: "2026-06-12", value: 56 }]);
  expect(verdicts).toMatchObject([{ type: "stale", until: "2026-06-12T10:00:00Z" }]);
});

test("with too little history it says what it lacks, and flags nothing", async () => {
  expect(typesOf(await at("2026-06-14T00:00", ...loads(NIGHTS.slice(-3))))).toEqual([]);
  expect(await monitors()).toMatchObject({
    freshness: { status: "learning", because: expect.stringMatching(/at least 6 updates\. It has seen 3\.$/) },
    completeness: { status: "learning", because: expect.stringContaining("It has 2 days to compare with") },
    dropRate: { status: "learning", because: expect.stringContaining("It has seen 3") },
  });
});

describe("what is an update", () => {
  const delivered = NIGHTS.map((when) => load(when, 1000, { delivery: isoDay(when / DAY) }));
  const counted = NIGHTS.map((when, index) => run(when, { total: 50_000 + 1000 * index }));
  const exported = NIGHTS.map((when) => load(when, 170, { delivery: "all", dataVersion: `v${when}` }));
  const built = NIGHTS.map((when) => run(when, BUILT));
  const next = "2026-06-11T02:00";

  test.each([
    ["a load", true, delivered, load(next, 1000, { delivery: "2026-06-11" })],
    ["a delivery evaluated again", false, delivered, load(next, 1000, { delivery: "2026-06-10" })],
    ["a delivery that is sent again, mended", false, delivered, load(next, 1010, { delivery: "2026-06-10" })],
    ["a stopped load", false, delivered, load(next, 1000, { delivery: "2026-06-11", stopped: true })],
    ["a load of no rows", false, delivered, load(next, 0, { delivery: "2026-06-11" })],
    ["an audit that finds more rows", true, counted, run(next, { total: 80_000 })],
    ["an audit that finds the same rows", false, counted, run(next, { total: 79_000 })],
    ["an overwritten file with as many rows", true, exported, load(next, 170, { delivery: "all", dataVersion: "new" })],
    ["that file checked again", false, exported, { ...exported.at(-1), id: "again", at: isoTime(time(next)) }],
    ["a model that is built", true, built, run(next, BUILT)],
    ["its tests alone", false, built, run(next)],
    ["a build that fails", false, built, run(next, { checks: [{ name: "build", kind: "build", status: "fail" }] })],
  ])("%s: %s", async (_, isUpdate, history, last) => {
    expect(typesOf(await at("2026-06-11T12:00", ...history, last)).includes("stale")).toBe(!isUpdate);
  });

  test.each([
    ["MERGE", "loaded"],
    ["CREATE TABLE", "size"],
    ["SUCCESS", null],
  ])("a dbt model that is built with %s has its rows measured as: %s", async (code, measure) => {
    vi.useFakeTimers({ toFake: ["Date"], now: time("2026-06-12T12:00") });
    const invocation = (when, rows_affected) => ({
      metadata: {
        dbt_schema_version: "https://schemas.getdbt.com/dbt/run-results/v6.json",
        generated_at: isoTime(when),
        invocation_id: `i${when}`,
      },
      results: [
        {
          unique_id: "model.shop.orders",
          status: "success",
          relation_name: "orders",
          adapter_response: { code, rows_affected },
        },
      ],
    });
    const metadata = {
      dbt_schema_version: "https://schemas.getdbt.com/dbt/manifest/v12.json",
      generated_at: isoTime(NIGHTS[0]),
      project_name: "shop",
    };
    const model = { unique_id: "model.shop.orders", resource_type: "model", name: "orders", relation_name: "orders" };
    await importText("manifest.json", JSON.stringify({ metadata, nodes: { [model.unique_id]: model } }));
    for (const each of [...NIGHTS.slice(-15).map((when) => invocation(when, 9000)), invocation(time(next), 4000)])
      await importText("run_results.json", JSON.stringify(each));
    expect(typesOf(await at("2026-06-12T12:00"))).toEqual(measure ? ["stale", "incomplete"] : ["stale"]);
    expect((await monitors()).completeness.measure).toBe(measure);
  });

  test("OpenLineage runs give both monitors their history", async () => {
    const event = (when, rowCount) =>
      JSON.stringify({
        eventType: "COMPLETE",
        eventTime: isoTime(when),
        producer: "https://example.com/job",
        run: { runId: `00000000-0000-4000-8000-${String(when / 1000).padStart(12, "0")}` },
        job: { namespace: "etl", name: "load_orders" },
        outputs: [{ namespace: "hive", name: "orders", outputFacets: { outputStatistics: { rowCount } } }],
      });
    vi.useFakeTimers({ toFake: ["Date"], now: time("2026-06-12T12:00") });
    await importText("events", [...NIGHTS.map((when) => event(when, 9000)), event(time(next), 4000)].join("\n"));
    expect(typesOf(await at("2026-06-12T12:00"))).toEqual(["stale", "incomplete"]);
  });
});

test("a dataset with only tests is never stale, and is unknown once they stop", async () => {
  expect(await at("2026-06-11T03:00", ...NIGHTS.map((when) => run(when)))).toMatchObject({ health: "healthy" });
  expect(await at("2026-06-11T12:00")).toMatchObject({
    health: "unknown",
    because: expect.stringContaining("Its checks usually run nightly"),
    faults: [{ type: "overdue", learned: true }],
  });
});

test.each([
  ["weekly", timesUpTo("2026-06-01T06:00", 10, 7 * DAY), "2026-06-08T09:00", "2026-06-10T06:00"],
  [
    "monthly",
    Array.from({ length: 10 }, (_, month) => Date.UTC(2025, 8 + month, 1, 6)),
    "2026-07-01T05:00",
    "2026-07-14T00:00",
  ],
])("a %s table stays healthy while it is on time", async (_, times, onTime, late) => {
  expect(await at(onTime, ...loads(times))).toMatchObject({ health: "healthy", healthSince: isoTime(times[0]) });
  expect(typesOf(await at(late))).toContain("stale");
});

describe("a stated limit wins", () => {
  const contract = (action) =>
    `dataset: orders\ncolumns: { ts: timestamp }\nfreshness: { column: ts, within: 3d, action: ${action} }`;

  test("over a rhythm that is quicker, or slower", async () => {
    await at("2026-06-10T03:00", ...loads(NIGHTS));
    await ok("POST", "contracts", { text: contract("fail") });
    expect(typesOf(await at("2026-06-12T12:00"))).toEqual([]);
    expect((await at("2026-06-13T03:00")).faults).toContainEqual(
      expect.objectContaining({ type: "stale", learned: false }),
    );
    const refused = await call("POST", "datasets/orders/monitors/freshness/expected", {});
    expect([refused.status, refused.body.error.message]).toEqual([409, expect.stringContaining("stated limit")]);

    await ok("PATCH", "datasets/orders", { intervalHours: 6 });
    expect(await at("2026-06-13T03:01")).toMatchObject({
      healthSince: "2026-06-10T08:00:00Z",
      because: expect.stringContaining("at least every 6 hours"),
    });
  });

  test("and one that only warns makes nothing stale", async () => {
    await at("2026-06-10T03:00", ...loads(NIGHTS));
    await ok("POST", "contracts", { text: contract("warn") });
    expect(typesOf(await at("2026-06-14T03:00"))).not.toContain("stale");
  });

  test("and a passing freshness check meets it, for a table that is updated in place", async () => {
    const checks = [{ name: "fresh", kind: "freshness", status: "pass" }];
    await at("2026-06-10T03:00", ...NIGHTS.map((when, index) => run(when, { checks, total: Math.min(index, 5) })));
    await ok("PATCH", "datasets/orders", { intervalHours: 26 });
    expect(await at("2026-06-10T04:00")).toMatchObject({ health: "healthy" });
  });
});

test.each([
  ["spring", "2026-03-29", "2026-03-29T01:00", 1, 2],
  ["autumn", "2026-10-25", "2026-10-25T01:00", 2, 1],
])("a load at 04:00 in Berlin is on time as the clocks change in %s", async (_, day, change, before, after) => {
  const nights = timesUpTo(`${day}T04:00`, 40).concat([1, 2].map((days) => time(`${day}T04:00`) + days * DAY));
  const times = nights.map((wall) => wall - (wall > time(change) ? after : before) * HOUR);
  await at(times[38] + 1, ...loads(times.slice(0, 39)).map((each) => ({ ...each, owner: "sales" })));
  await ok("PATCH", "calendars/sales", { timezone: "Europe/Berlin" });
  for (const when of times.slice(39)) {
    expect(typesOf(await at(when - 1))).toEqual([]);
    expect(typesOf(await at(when, ...loads([when])))).toEqual([]);
  }
  expect((await monitors()).freshness.because).toContain("04:00 Europe/Berlin");
  expect(typesOf(await at(times.at(-1) + DAY + 5 * HOUR))).toEqual(["stale"]);
});

test("a weekday table rests at weekends, and on its team's holidays", async () => {
  const weekdays = loads(timesUpTo("2026-05-22T06:00", 50).filter((when) => !isWeekend(when)));
  expect(typesOf(await at("2026-05-24T23:00", ...weekdays.map((each) => ({ ...each, owner: "Sales" }))))).toEqual([]);
  // Memorial Day.
  expect(typesOf(await at("2026-05-25T20:00"))).toEqual(["stale"]);
  expect(await ok("PATCH", "calendars/SALES", { country: "us" })).toEqual({
    team: "sales",
    country: "US",
    timezone: null,
  });
  expect(await at("2026-05-25T20:01")).toMatchObject({ health: "healthy", healthSince: weekdays[0].at });
  expect(typesOf(await at("2026-05-26T20:00"))).toEqual(["stale"]);

  for (const [path, body, status, words] of [
    ["sales", { country: "Narnia" }, 400, "ISO code"],
    ["sales", { timezone: "Mars/Base" }, 400, "time zone"],
    ["nobody", { country: "US" }, 404, "no team or owner"],
  ]) {
    const answer = await call("PATCH", `calendars/${path}`, body);
    expect([answer.status, answer.body.error.message]).toEqual([status, expect.stringContaining(words)]);
  }
  expect((await get("calendars")).items).toHaveLength(1);
});

test("an expected silence is cleared until the next slot, and can be taken back", async () => {
  await at("2026-06-11T12:00", ...loads(NIGHTS));
  const mark = await ok("POST", "datasets/orders/monitors/freshness/expected", {});
  expect(await get("datasets/orders")).toMatchObject({ health: "healthy" });
  expect(typesOf(await at("2026-06-12T01:00"))).toEqual([]);
  expect(typesOf(await at("2026-06-12T12:00"))).toEqual(["stale"]);
  await ok("DELETE", "datasets/orders/monitors/freshness/expected", mark);
  expect((await get("datasets/orders")).healthSince).toMatch(/^2026-06-11/);
  expect((await get("audit")).items.map(({ action }) => action)).toEqual(
    expect.arrayContaining(["monitor.expected", "monitor.unexpected"]),
  );
});

describe("old history", () => {
  const history = timesUpTo("2026-06-10T02:00", 90).flatMap((when, index) =>
    index === 60
      ? []
      : load(when, index === 70 ? 300 : 1000, {
          rows: { received: index === 70 ? 300 : 1000, dropped: index === 80 ? 40 : 1 },
        }),
  );

  test("gives the same verdicts and rollups at once, night by night, or in shuffled pieces", async () => {
    const now = "2026-06-10T12:00";
    await at(now, ...history);
    const expected = [await storedState(), await monitors("?range=90d")];
    expect(expected[0].days.filter(({ health }) => health === "unhealthy")).toHaveLength(2);
    expect(expected[1].dropRate.verdicts).toHaveLength(1);

    await resetStore();
    for (const start of [0, 75, 30, 60, 15, 45]) await at(now, ...history.slice(start, start + 15));
    expect([await storedState(), await monitors("?range=90d")]).toEqual(expected);

    await resetStore();
    await at(Date.parse(history[54].at), ...history.slice(0, 55));
    for (const each of history.slice(55)) await at(Date.parse(each.at), each);
    await at(now);
    expect([await storedState(), await monitors("?range=90d")]).toEqual(expected);
  });

  test("is not judged by the job while it is still arriving", async () => {
    vi.useFakeTimers({ toFake: ["Date"], now: time("2026-06-10T12:00") });
    await sendRuns(...history.slice(0, 30));
    await judgeDue(new AbortController().signal);
    expect((await storedDataset("orders")).faults).not.toContain("stale");
    vi.advanceTimersByTime(10_000);
    await judgeDue(new AbortController().signal);
    expect((await storedDataset("orders")).faults).toContain("stale");
  });

  test("is judged at once for one who reads the dataset", async () => {
    vi.useFakeTimers({ toFake: ["Date"], now: time("2026-06-11T12:00") });
    await sendRuns(...history);
    expect(typesOf(await get("datasets/orders"))).toEqual(["stale"]);
  });
});
