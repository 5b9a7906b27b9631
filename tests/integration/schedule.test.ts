// The timetable and the queue, on an injected clock. No child runs here.
import { expect, test } from "vitest";
import { HOUR, MINUTE } from "@/lib/model/time";
import { sweepHealth } from "@/lib/services/health/sweep";
import { endAttempt, expireLeases } from "@/lib/services/schedule/finish";
import { claimTask, renewLease } from "@/lib/services/schedule/leases";
import { readQueueMetrics } from "@/lib/services/schedule/metrics";
import { followFiles } from "@/lib/services/schedule/register";
import { noteRun } from "@/lib/services/schedule/report";
import { queueDueSlots } from "@/lib/services/schedule/slots";
import { addToken } from "../support/access";
import { call, get, ok, sendRuns } from "../support/api";
import { allowedSite, contractOf, request, reread, scheduleOf, setClock } from "../support/schedule";
import { withEmptyStore } from "../support/store";

withEmptyStore();

const NIGHTLY = { schedule: "30 2 * * *", timezone: "Europe/Paris" };
const passing = (id) => ({
  dataset: "orders",
  id,
  at: new Date().toISOString(),
  checks: [{ name: "well_formed", status: "pass" }],
});

async function tickAt(time) {
  setClock(time);
  await expireLeases();
  await queueDueSlots();
  await sweepHealth();
}

async function succeed(held) {
  await sendRuns(passing(held.lease));
  await noteRun(held, { id: held.lease, outcome: "ok", sentence: "Passed." });
  await endAttempt(held, { type: "finished" });
}

test("a pushed contract is shown in words with its next runs, and nothing runs", async () => {
  setClock("2027-03-26T12:00Z");
  expect(await allowedSite().push(NIGHTLY)).toMatchObject({
    timetable: { words: "At 02:30, every day", timezone: "Europe/Paris" },
    next: ["2027-03-27T01:30:00Z", "2027-03-28T01:00:00Z", "2027-03-29T00:30:00Z"],
    obstacle: null,
    tasks: [],
  });
  expect(await get("datasets/orders")).toMatchObject({ health: "unmonitored" });
});

test.each([
  ["skip", "2027-03-27T23:00Z", "2027-03-28T01:00:00Z"],
  ["repeat", "2027-10-30T23:00Z", "2027-10-31T00:30:00Z"],
])("on the night that the clocks %s 02:30, it runs once", async (_what, evening, slotAt) => {
  setClock(evening);
  await allowedSite().push(NIGHTLY);
  for (let step = 1; step <= 24; step++) {
    await tickAt(Date.parse(evening) + step * 10 * MINUTE);
    const held = await claimTask();
    if (held) await succeed(held);
  }
  expect((await scheduleOf()).tasks).toMatchObject([{ slotAt, slots: 1, outcome: "ok" }]);
});

test("missed slots collapse into one task, however many servers notice", async () => {
  setClock("2027-01-04T00:30Z");
  await allowedSite().push({ schedule: "@hourly" });
  setClock("2027-01-04T05:10Z");
  await Promise.all([queueDueSlots(), queueDueSlots()]);
  await tickAt("2027-01-04T06:00Z");
  expect(await scheduleOf()).toMatchObject({
    tasks: [{ state: "queued", slotAt: "2027-01-04T01:00:00Z", slots: 6 }],
    next: ["2027-01-04T07:00:00Z", expect.anything(), expect.anything()],
  });
  expect(await readQueueMetrics()).toEqual({ queued: 1, running: 0, oldestWaitSeconds: 3000, schedules: 1, paused: 0 });
});

test("a scheduled run that does not happen makes the dataset overdue, until it does", async () => {
  setClock("2027-01-04T12:00Z");
  await allowedSite().push({ schedule: "0 2 * * *" });
  await sendRuns(passing("1"));
  await tickAt("2027-01-05T02:44Z");
  expect(await get("datasets/orders")).toMatchObject({ health: "healthy" });
  await tickAt("2027-01-05T02:46Z");
  expect(await get("datasets/orders")).toMatchObject({
    health: "unknown",
    because: expect.stringMatching(/scheduled/),
  });
  await succeed(await claimTask());
  expect(await get("datasets/orders")).toMatchObject({ health: "healthy" });
});

test("a monthly dataset is not overdue between its runs", async () => {
  setClock("2027-01-01T03:00Z");
  await allowedSite().push({ schedule: "0 2 1 * *" });
  await sendRuns(passing("1"));
  await tickAt("2027-01-25T00:00Z");
  expect(await get("datasets/orders")).toMatchObject({ health: "healthy" });
});

test("a pause withdraws the waiting slot, holds off outside schedulers, and is not made up for", async () => {
  setClock("2027-01-04T00:30Z");
  await allowedSite().push({ schedule: "@hourly" });
  await tickAt("2027-01-04T01:00Z");
  const paused = await ok("PATCH", "datasets/orders/schedule", { paused: true });
  expect(paused).toMatchObject({ paused: { by: "admin token" }, next: [], tasks: [{ state: "cancelled" }] });
  expect((await call("POST", "datasets/orders/tasks", {}, await addToken("ingest"))).text).toContain("It is paused");
  await tickAt("2027-01-04T09:30Z");
  expect((await ok("PATCH", "datasets/orders/schedule", { paused: false })).next[0]).toBe("2027-01-04T10:00:00Z");
  await tickAt("2027-01-04T09:59Z");
  expect(await claimTask()).toBeUndefined();
  expect(await get("datasets/orders")).toMatchObject({ health: "unmonitored" });
  expect((await get("audit")).items.map(({ action }) => action)).toEqual(
    expect.arrayContaining(["schedule.register", "schedule.pause", "schedule.resume"]),
  );
});

test("important datasets go first, but not for ever", async () => {
  const site = allowedSite();
  for (const [dataset, tier] of [["old"], ["plain"], ["feeds"], ["vital", "critical"]])
    await site.push({ dataset, tier }, `${dataset}.yml`);
  await sendRuns({ ...passing("1"), dataset: "feeds", consumers: [{ name: "Revenue" }] });
  await request("old");
  setClock(Date.now() + 3 * HOUR);
  for (const name of ["plain", "feeds", "vital"]) await request(name);
  const order = [];
  for (let held = await claimTask(); held; held = await claimTask()) order.push(...held.names);
  expect(order).toEqual(["old", "vital", "feeds", "plain"]);
});

test("requests share a task until it has looked for files, and a dataset runs one at a time", async () => {
  await allowedSite().push();
  const [first, twin] = await Promise.all([request(), request()]);
  const [held, none] = await Promise.all([claimTask(), claimTask()]).then((both) => both.sort());
  expect([twin.id, held.id, (await request()).id, none]).toEqual([first.id, first.id, first.id, undefined]);
  await renewLease(held, { begun: true });
  expect((await request("orders", { join: true })).id).toBe(first.id);
  const later = await request();
  expect([later.id === first.id, await claimTask()]).toEqual([false, undefined]);
  await succeed(held);
  expect((await claimTask()).id).toBe(later.id);
});

test("a holder that has gone silent loses its task, and can no longer change or finish it", async () => {
  await allowedSite().push();
  const task = await request();
  const stale = await claimTask();
  await tickAt(Date.now() + 20_000);
  await renewLease(stale);
  await tickAt(Date.now() + 20_000);
  expect(await reread(task)).toMatchObject({ state: "running" });
  await tickAt(Date.now() + 20_000);
  expect([await claimTask(), (await reread(task)).sentence]).toEqual([undefined, expect.stringContaining("2 of 3")]);
  await tickAt(Date.now() + 10_000);
  const fresh = await claimTask();

  await expect(renewLease(stale)).rejects.toThrow("no longer");
  await expect(noteRun(stale, { id: "x", outcome: "badData", sentence: "" })).rejects.toThrow("no longer");
  await endAttempt(stale, { type: "failed", because: "Stale." });
  expect(await reread(task)).toMatchObject({ state: "running", attempts: 2 });
  await succeed(fresh);
  expect(await reread(task)).toMatchObject({ outcome: "ok", runs: [{ id: fresh.lease }] });
});

test("the schedule follows the file: an edit is taken in, a broken one is named, and sent text changes nothing", async () => {
  const site = allowedSite();
  await site.push({ schedule: "0 2 * * *" });
  site.write({ "orders.yml": contractOf({ schedule: "0 6 * * 1-5" }) });
  await followFiles();
  const edited = await scheduleOf();
  expect(edited).toMatchObject({
    timetable: { words: "At 06:00, Monday through Friday" },
    newestVersion: edited.version,
  });

  const sent = await ok("POST", "contracts", {
    text: contractOf({ schedule: "* * * * *" }),
    file: "/laptop/orders.yml",
  });
  await followFiles();
  expect(await scheduleOf()).toEqual({ ...edited, newestVersion: sent.version });

  site.write({ "orders.yml": "dataset: orders\nschedule: 0 61 * * *" });
  await followFiles();
  expect(await scheduleOf()).toMatchObject({
    next: edited.next,
    obstacle: { because: expect.stringMatching(/yml:2: .*"61"/) },
  });
});

test("a retired dataset is not run, a merge keeps the schedule, and unregistering ends it", async () => {
  setClock("2027-01-04T00:30Z");
  await allowedSite().push({ schedule: "@hourly" });
  await ok("PATCH", "datasets/orders", { retired: true });
  await tickAt("2027-01-04T03:00Z");
  expect(await scheduleOf()).toMatchObject({ tasks: [], next: [] });

  await sendRuns({ ...passing("1"), dataset: "sales.orders" });
  await ok("POST", "datasets/sales.orders/merge", { from: "orders" });
  await tickAt("2027-01-04T04:00Z");
  const held = await claimTask();
  expect(held.names.toSorted()).toEqual(["orders", "sales.orders"]);

  await ok("DELETE", "datasets/sales.orders/schedule");
  await expect(renewLease(held)).rejects.toThrow("no longer");
  await tickAt("2027-01-04T09:00Z");
  expect([await claimTask(), (await get("datasets/sales.orders")).health]).toEqual([undefined, "healthy"]);
});
