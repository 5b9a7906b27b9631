// The server's side of a stream, with reports written by hand and a clock that the tests move.
import { beforeEach, expect, test, vi } from "vitest";
import { bucketOf, NO_COUNTS } from "@/lib/model/streams/counts";
import { DAY, HOUR, MINUTE } from "@/lib/model/time";
import { db } from "@/lib/platform/store/current";
import { runMonitors } from "@/lib/services/monitors/run";
import { sweepStreams } from "@/lib/services/streams/sweep";
import { call, get, ok } from "../support/api";
import { pass, withStoppedClock } from "../support/incidents";
import { withEmptyStore } from "../support/store";
import { contractText, dataset, times } from "../support/streams";

withEmptyStore();
withStoppedClock();
beforeEach(() => void vi.setSystemTime(Date.UTC(2027, 0, 4, 9)));

const wait = async (ms) => {
  vi.setSystemTime(Date.now() + ms);
  await sweepStreams();
};

async function newWatcher(changes = {}, id = "a", partitions = 1) {
  const { version } = await ok("POST", "contracts", { text: contractText(changes) });
  const watcher = {
    topicId: "t1",
    extents: times(partitions, (partition) => ({ partition, first: 0, end: 0 })),
    orders: undefined,
    async report(more = {}) {
      const { topicId, extents } = watcher;
      watcher.orders = await ok("POST", "windows", {
        dataset,
        contract: version,
        watcher: { id, name: id },
        topicId,
        extents,
        ...more,
      });
      return watcher.orders;
    },
    /** Of its first partition. `nulls` of the messages have no id. */
    windowOf(messages, nulls = 0, { counts = {}, ...rest } = {}) {
      const [{ partition, next: from }] = watcher.orders.partitions;
      const row = (index) => ({
        reasons: ["id_required"],
        origin: `clicks/${partition}:${from + index}`,
        values: { id: null, page: "a" },
      });
      const checks = [{ name: "id_required", judged: messages, failed: nulls }];
      return {
        ...{ at: Date.now() - 5000, remarks: [], newest: null, quarantine: times(nulls, row), ...rest },
        spans: [{ partition, from, to: from + messages }],
        counts: { ...NO_COUNTS, messages, quarantined: nulls, checks, ...counts },
      };
    },
    async send(...window) {
      vi.setSystemTime(Date.now() + 5000);
      return watcher.report({ window: watcher.windowOf(...window) });
    },
  };
  await watcher.report();
  return watcher;
}

const page = () => get(`datasets/${dataset}`);
const checkOf = async (name) => (await page()).checks.find((check) => check.name === name);
const stream = (query = "") => get(`datasets/${dataset}/stream${query}`);
const totals = async () => (await get(`quarantine/ledger?dataset=${dataset}`)).totals;
const runs = async () => (await get(`datasets/${dataset}/runs?limit=500`)).items;
const act = (verb, body = {}) => ok("POST", `quarantine/${verb}`, { dataset, ...body });

test("a window counts once, however often and by whomever it is sent", async () => {
  const watcher = await newWatcher();
  const window = watcher.windowOf(1000, 3);
  expect(await watcher.report({ window })).toMatchObject({ counted: true, partitions: [{ partition: 0, next: 1000 }] });
  expect(await watcher.report({ window })).toMatchObject({
    counted: false,
    partitions: [{ partition: 0, next: 1000 }],
  });
  const zombie = await newWatcher({}, "b");
  expect((await zombie.report({ window: { ...window, spans: [{ partition: 0, from: 0, to: 1200 }] } })).counted).toBe(
    false,
  );
  await watcher.send(500, 2);
  expect(await totals()).toMatchObject({ received: 1500, quarantined: 5, pending: 5, external: 0 });
  expect((await stream()).totals).toMatchObject({ messages: 1500, failures: [{ check: "id_required", failed: 5 }] });
});

test("watchers share partitions, hand them over, and inherit those of one that dies", async () => {
  const held = (watcher) => watcher.orders.partitions.map(({ partition }) => partition);
  const [a, b] = [await newWatcher({}, "a", 4), await newWatcher({}, "b", 4)];
  expect([held(a), held(b), b.orders.others.length]).toEqual([[0, 1, 2, 3], [], 4]);
  await a.send(10);
  await b.report();
  expect([held(a), held(b)]).toEqual([
    [0, 2],
    [1, 3],
  ]);
  await wait(16_000);
  expect((await b.report()).partitions).toEqual([10, 0, 0, 0].map((next, partition) => ({ partition, next })));
});

test("a watcher with an older contract stands by while a newer one runs", async () => {
  const old = await newWatcher();
  await old.send(10);
  const late = old.windowOf(10);
  await wait(1);
  const newer = await newWatcher({ owner: "web" }, "b");
  expect(await old.report({ window: late })).toMatchObject({ counted: false, isSuperseded: true, partitions: [] });
  expect(newer.orders.partitions).toEqual([{ partition: 0, next: 10 }]);
  expect((await old.report()).isSuperseded).toBe(true);
  await newer.report({ isLeaving: true });
  expect((await old.report()).partitions).toEqual([{ partition: 0, next: 10 }]);
});

test("a watcher that stands by spoils neither the topic's state nor the last report of the one that rules", async () => {
  const old = await newWatcher();
  await wait(1);
  const newer = await newWatcher({ owner: "web" }, "b");
  await wait(MINUTE);
  await newer.report();
  await wait(1);
  expect((await old.report({ problem: "There is no such topic." })).isSuperseded).toBe(true);
  await newer.send(10);
  expect((await stream()).state).toBe("live");
  expect((await newer.report({ isLeaving: true })).isSuperseded).toBe(false);
});

test("a silent topic goes stale under watchers that each run for a moment", async () => {
  await (await newWatcher()).send(10);
  for (let run = 0; run < 17; run++) {
    await wait(MINUTE);
    await (await newWatcher({}, `run${run}`)).report({ isLeaving: true });
  }
  expect(await page()).toMatchObject({ health: "unhealthy", because: expect.stringMatching(/The topic is silent/) });
});

test("old event times are not blamed on the topic while its backlog is being read", async () => {
  const watcher = await newWatcher({ freshness: { column: "ts", within: "1m" } });
  watcher.extents[0].end = 510;
  await watcher.send(10, 0, { newest: Date.now() - DAY });
  expect((await page()).because).toMatch(/Its watcher is 500 messages behind/);
});

test("a watcher that takes longer than staleAfter to reach a message fails, until it has caught up", async () => {
  const watcher = await newWatcher({ source: { staleAfter: "20s" } });
  const failing = [];
  for (let window = 0; window < 16; window++) {
    watcher.extents[0].end = watcher.orders.partitions[0].next + (window < 4 ? 20 : 70);
    failing.push((await watcher.send(10)).failing.length);
  }
  expect(failing.join("")).toMatch(/^0{8,9}1+$/);
  expect((await page()).because).toMatch(/60 messages behind, and takes over 20/);
  expect((await watcher.send(60)).failing).toEqual([]);
});

test("an event time that no message has is a warning that names it", async () => {
  const watcher = await newWatcher({ source: { eventTime: "tss" } });
  await watcher.send(10, 0, { counts: { checks: [{ name: "event_time_found", judged: 10, failed: 10 }] } });
  expect(await checkOf("event_time_found")).toMatchObject({
    status: "warn",
    message: expect.stringMatching(/no time in tss. Check the spelling/),
  });
});

test("a changed contract keeps the failures of unchanged checks, and a mended check starts afresh", async () => {
  const withOdd = (condition) => ({ expectations: [{ name: "odd", condition }] });
  const old = await newWatcher(withOdd("typo > 0"));
  await old.send(1000, 300, { remarks: [{ name: "odd", status: "error", message: "There is no such column." }] });
  const mended = await newWatcher(withOdd("id > 0"), "b");
  expect(mended.orders).toMatchObject({ failing: ["drop_rate"], broken: ["odd"] });
  expect(await mended.send(5)).toMatchObject({ failing: ["drop_rate"], broken: [] });
  expect((await checkOf("odd")).status).toBe("pass");
});

test("a new freshness column is judged by its own times alone", async () => {
  await (await newWatcher()).send(5);
  await wait(MINUTE);
  const first = await newWatcher({ source: { staleAfter: "15m" }, freshness: { column: "ts", within: "1m" } }, "b");
  for (let window = 0; window < 4; window++) await wait(5000).then(() => first.report());
  expect(first.orders.failing).toEqual([]);
  await first.send(5, 0, { newest: Date.now() });
  const second = await newWatcher({ freshness: { column: "paid_at", within: "1m" } }, "c");
  expect((await second.send(5, 0, { newest: Date.now() - DAY })).failing).toEqual(["freshness"]);
});

test("a burst of nulls fails in its own window, raises one incident, and ends after a calm minute", async () => {
  const watcher = await newWatcher();
  for (let window = 0; window < 20; window++) await watcher.send(1000);
  expect((await page()).health).toBe("healthy");
  expect((await watcher.send(1000, 300)).failing).toEqual(["drop_rate"]);
  const failedAt = new Date().toISOString().replace(".000", "");
  expect(await page()).toMatchObject({
    health: "unhealthy",
    because: expect.stringContaining("300 of 1,000 messages (30%)"),
  });
  expect(await checkOf("id_required")).toMatchObject({ status: "warn", failed: 300 });
  expect((await get(`datasets/${dataset}/gate`)).state).toBe("closed");
  await pass(0);
  for (let window = 0; window < 30; window++) {
    await watcher.send(1000, window % 8 === 0 ? 400 : 0);
    expect(await page()).toMatchObject({ health: "unhealthy", healthSince: failedAt });
  }
  for (let window = 0; window < 7; window++) await watcher.send(1000);
  expect((await page()).health).toBe("healthy");
  await pass(0);
  expect((await get("incidents?state=resolved")).items).toHaveLength(1);
  expect(await runs()).toHaveLength(3);
});

test("a few bad messages on a quiet topic are no rate, and a slight excess shows in time", async () => {
  const watcher = await newWatcher();
  await watcher.send(2, 1);
  await watcher.send(100, 6);
  expect(await page()).toMatchObject({ health: "healthy" });
  let windows = 0;
  while (windows < 40 && (await watcher.send(100, 7)).failing.length === 0) windows++;
  expect(windows).toBeGreaterThan(5);
  expect(windows).toBeLessThan(15);
});

test("a fault that keeps returning must stay away ever longer, and an error is never green", async () => {
  const watcher = await newWatcher({ expectations: [{ name: "odd", condition: "1 / id > 0" }] });
  const windowsToRecover = async () => {
    await watcher.send(100, 0, { remarks: [{ name: "odd", status: "error", message: "It threw." }] });
    expect((await page()).health).toBe("unknown");
    let windows = 1;
    while ((await watcher.send(100)).broken.length > 0) windows++;
    return windows;
  };
  expect([await windowsToRecover(), await windowsToRecover()]).toEqual([12, 24]);
});

test("a silent topic, a dead watcher and an unreadable topic go stale in different words", async () => {
  const watcher = await newWatcher({ source: { staleAfter: "1m" } });
  const idle = async (windows, more = {}) => {
    for (let window = 0; window < windows; window++) await wait(5000).then(() => watcher.report(more));
  };
  await watcher.send(10);
  await idle(11);
  expect((await page()).health).toBe("healthy");
  await idle(1);
  expect(await page()).toMatchObject({
    health: "unhealthy",
    because: expect.stringMatching(/stale. The topic is silent/),
  });
  await watcher.send(10);
  expect((await page()).health).toBe("healthy");
  await idle(12, { problem: "The broker is down." });
  expect((await page()).because).toMatch(/not been able to read the topic .* The broker is down/);
  await watcher.send(10);
  await wait(20_000);
  expect([(await stream()).state, (await page()).health]).toEqual(["unwatched", "healthy"]);
  await wait(MINUTE);
  expect(await page()).toMatchObject({
    health: "unhealthy",
    because: expect.stringMatching(/No watcher has reported since/),
  });
});

test("old event times fail freshness, and the server's own outage does not", async () => {
  const watcher = await newWatcher({ freshness: { column: "ts", within: "1m" } });
  await watcher.send(10, 0, { newest: Date.now() });
  vi.setSystemTime(Date.now() + 10 * MINUTE);
  expect((await watcher.report()).failing).toEqual([]);
  await watcher.send(10, 0, { newest: Date.now() });
  for (let window = 0; window < 12; window++) await watcher.send(10, 0, { newest: Date.now() - HOUR });
  expect((await page()).because).toMatch(/The newest ts is/);
});

test("offsets lost to retention are reported, and a topic made again is read from its start", async () => {
  const watcher = await newWatcher({ source: { start: "latest" } });
  await watcher.send(10);
  watcher.extents = [{ partition: 0, first: 50, end: 80 }];
  expect((await watcher.report()).partitions).toEqual([{ partition: 0, next: 50 }]);
  expect(await checkOf("nothing_missed")).toMatchObject({
    status: "warn",
    message: expect.stringContaining("40 offsets"),
  });
  expect(await stream()).toMatchObject({ missed: 40, lag: 30 });
  Object.assign(watcher, { topicId: "t2", extents: [{ partition: 0, first: 0, end: 70 }] });
  expect((await watcher.report()).partitions).toEqual([{ partition: 0, next: 0 }]);
});

test("a sample's figures are estimates, and reach no ledger", async () => {
  const watcher = await newWatcher({ source: { sample: "1%" } });
  await watcher.send(200, 100, { counts: { unread: 19_800 } });
  expect(await stream()).toMatchObject({
    estimated: true,
    totals: { messages: 20_000, read: 200, failures: [{ failed: 10_000 }] },
  });
  expect(await page()).toMatchObject({
    health: "unhealthy",
    dropRate: null,
    because: expect.stringContaining("Estimated from a 1% sample"),
  });
  expect(await checkOf("id_required")).toMatchObject({ failed: null, message: expect.stringMatching(/^Estimated/) });
  expect(await totals()).toMatchObject({ received: 0, pending: 0 });
});

test("windows make one run an hour and few blocks, and health is not replayed for each", async () => {
  const watcher = await newWatcher();
  await wait(55 * MINUTE);
  const written = new Set();
  for (let window = 0; window < 130; window++) {
    await watcher.send(100, 1, { counts: { delays: [[bucketOf(window < 2 ? 9000 : 100), 100]] } });
    written.add((await db().prisma.dataset.findFirst()).lastRunAt);
  }
  expect(written.size).toBeLessThan(16);
  await wait(15_000);
  expect((await runs()).filter(({ rows }) => rows).map(({ rows }) => rows.received)).toEqual([7100, 5900]);
  expect(await checkOf("id_required")).toMatchObject({ failed: 71, passed: 7029 });
  expect(await db().prisma.quarantineBlock.count()).toBe(2);
  expect(await db().prisma.streamPeriod.count({ where: { range: "live" } })).toBeLessThan(123);
  const { delay, messages } = (await stream("?range=week")).totals;
  expect([messages, Math.round(delay.median / 10), Math.round(delay.p99 / 1000)]).toEqual([13_000, 10, 9]);
});

test("an action leaves alone the messages that joined its rows' block after they were seen", async () => {
  const watcher = await newWatcher();
  await watcher.send(1000, 2);
  const { asOf, items } = await act("search", { filter: {} });
  await watcher.send(1000, 3);
  expect(await act("discard", { filter: {}, asOf, reason: "Test traffic" })).toMatchObject({ changed: 2 });
  await watcher.send(1000, 1);
  const pending = (await act("search", { filter: { origin: "clicks/0" } })).items;
  expect(pending.map(({ origin }) => origin.split(":")[1])).toEqual(["1000", "1001", "1002", "2000"]);
  expect((await get(`quarantine/rows/${items[0].id}?dataset=${dataset}`)).state).toBe("discarded");
});

test("the daily volume monitors judge a topic", async () => {
  const watcher = await newWatcher({ source: { staleAfter: "1d" }, monitors: { dayOnDay: "50%" } });
  for (let step = 0; step < 4 * 5 + 1; step++) {
    await watcher.send(step < 16 ? 1000 : 10);
    vi.setSystemTime(Date.now() + DAY / 4 - 5000);
  }
  await runMonitors();
  expect(JSON.parse((await db().prisma.dataset.findFirst()).faults)).toContainEqual(
    expect.objectContaining({ type: "incomplete" }),
  );
});

test("a report that does not add up, or has no contract, is refused", async () => {
  const watcher = await newWatcher();
  const report = { dataset, contract: "none", watcher: { id: "a", name: "a" }, topicId: "t1", extents: [] };
  expect((await call("POST", "windows", report)).status).toBe(404);
  expect((await call("POST", "windows", { ...report, window: watcher.windowOf(1, 2) })).text).toMatch(
    /removes more messages/,
  );
});
