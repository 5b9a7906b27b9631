import fc from "fast-check";
import { beforeEach, expect, test, vi } from "vitest";
import { DAY, dayOf, HOUR, isoDay, isoTime } from "@/lib/model/time";
import { db } from "@/lib/platform/store/current";
import { applyRetention } from "@/lib/services/retention/apply";
import { readRetentionDays } from "@/lib/services/retention/setting";
import { get, ok, sendRuns } from "../support/api";
import { fail, incidents, mend, pass, withStoppedClock } from "../support/incidents";
import { balancedLedger, dataset, rowsOf } from "../support/quarantine";
import { storedState } from "../support/state";
import { resetStore, withEmptyStore } from "../support/store";

withEmptyStore();
withStoppedClock();

const NOW = Date.parse("2027-06-01T12:00:00Z");

beforeEach(() => {
  vi.setSystemTime(NOW);
  vi.stubEnv("SLUICE_RETENTION_DAYS", "");
});

const ago = (days) => isoTime(NOW - days * DAY);
const rows = (received, dropped, quarantined = 0) => ({
  received,
  accepted: received - dropped - quarantined,
  dropped,
  quarantined,
});
const load = (days, dropped = 1, rest = {}) => ({
  dataset,
  id: `load-${days}`,
  at: ago(days),
  rows: rows(1000, dropped),
  checks: [
    { name: "has_id", action: "drop", passed: 1000 - dropped, failed: dropped },
    { name: "in_range", status: "pass" },
  ],
  ...rest,
});
const runIds = async () => (await get(`datasets/${dataset}/runs?limit=500`)).items.map(({ id }) => id);

/** All that is derived from runs. */
async function derived() {
  const { datasets, checks, days, ownerDays } = await storedState();
  return { datasets: datasets.map(({ thinnedBefore: _, ...rest }) => rest), checks, days, ownerDays };
}

test("runs over 400 days older than the newest are deleted, and every chart stays as it was", async () => {
  const runs = Array.from({ length: 600 }, (_, days) => load(days, days % 50 === 0 ? 200 : days % 7));
  await sendRuns(...runs);
  const range = `from=${isoDay(dayOf(NOW) - 700)}&to=${isoDay(dayOf(NOW))}`;
  const read = () =>
    Promise.all([
      derived(),
      get(`drop-rates?${range}`),
      get(`overview?${range}`),
      get(`quarantine/ledger?dataset=${dataset}`),
    ]);
  const before = await read();
  expect(before[0].days).toHaveLength(600);

  await applyRetention();
  // The last run before the cut stays, since health is played again from it.
  expect(await runIds()).toEqual(runs.slice(0, 402).map(({ id }) => id));
  expect(await db().prisma.result.count()).toBe(804);
  expect(await read()).toEqual(before);

  expect((await sendRuns(...runs)).lines[0]).toMatchObject({ added: 0, known: 600 });
  expect(await runIds()).toHaveLength(402);
  expect(await read()).toEqual(before);
});

test("a late run adds to its thinned day once, and may be a check's newest result", async () => {
  await sendRuns(load(0), load(450), load(500, 5), load(501));
  await applyRetention();
  const late = load(500, 7, { id: "late" });
  late.checks.push({ name: "rare", status: "fail" });
  for (const _ of [1, 2]) {
    await sendRuns(late, load(500, 5));
    const day = await db().prisma.datasetDay.findFirst({ where: { day: dayOf(NOW) - 500 } });
    expect(day).toMatchObject({ runs: 2, received: 2000, dropped: 12 });
    expect((await get(`datasets/${dataset}`)).health).toBe("unhealthy");
    vi.setSystemTime(Date.now() + DAY);
    await sendRuns(load(0, 1, { id: `next-${Date.now()}`, at: isoTime(Date.now()) }));
    await applyRetention();
  }
});

test("ledgers, pending rows and missing deliveries outlive retention, and a resent delivery replaces its old load", async () => {
  const quarantine = [{ reasons: ["has_id"], values: { id: "7" } }];
  await sendRuns(
    load(0),
    load(410),
    load(420, 0, { rows: rows(1000, 0, 1), quarantine }),
    load(430, 30, { delivery: "2026-03-28" }),
    load(440, 900, { delivery: "2026-03-18", stopped: true }),
    load(450),
  );
  const read = () => Promise.all([get(`datasets/${dataset}/gate`), rowsOf()]);
  const [before, totals] = [await read(), await balancedLedger()];
  await applyRetention();
  expect(await runIds()).toEqual([0, 410, 420, 430, 440].map((days) => `load-${days}`));
  expect(await read()).toEqual(before);
  expect((await get(`quarantine/ledger?dataset=${dataset}`)).totals).toEqual(totals);

  await sendRuns(load(0, 2, { id: "resent", delivery: "2026-03-28" }));
  expect((await get(`quarantine/ledger?dataset=${dataset}`)).totals).toMatchObject({ received: 5000, dropped: 5 });
});

test("a run in parts is thinned with its events, and its parts sent again change nothing", async () => {
  const parts = ["a", "b"].map((part) => load(500, 3, { part, pipeline: "shop", update: "old" }));
  await sendRuns(load(0, 1, { pipeline: "shop" }), load(450), ...parts);
  const before = await derived();
  await applyRetention();
  await sendRuns(...parts.slice(1));
  expect(await runIds()).toEqual(["load-0", "load-450"]);
  expect((await derived()).days).toEqual(before.days);

  vi.setSystemTime(NOW + 401 * DAY);
  await applyRetention();
  const { sourceGroup, sourceEvent, pipelineUpdate } = db().prisma;
  expect([await sourceGroup.count(), await sourceEvent.count(), await pipelineUpdate.count()]).toEqual([0, 0, 1]);
  await sendRuns(...parts);
  expect(await runIds()).toEqual(["load-0", "load-450"]);
});

test("an incident goes 400 days after it was resolved, with its messages, and an open one stays", async () => {
  await fail("old", "open");
  await pass();
  await mend("old");
  await pass(HOUR);
  await pass(HOUR);
  const left = async () =>
    [...(await incidents("state=resolved")), ...(await incidents("state=unresolved"))].map(({ dataset }) => dataset);
  vi.setSystemTime(NOW + 399 * DAY);
  await applyRetention();
  expect(await left()).toEqual(["old", "open"]);
  vi.setSystemTime(NOW + 401 * DAY);
  await applyRetention();
  expect(await left()).toEqual(["open"]);
  const [{ id }] = await incidents("state=unresolved");
  for (const table of ["alert", "incidentEvent", "trouble"])
    expect(new Set((await db().prisma[table].findMany()).map(({ incidentId }) => incidentId))).toEqual(new Set([id]));
});

test("the setting takes days or forever, and refuses too few", async () => {
  await sendRuns(load(0), load(110), load(120), load(900));
  vi.stubEnv("SLUICE_RETENTION_DAYS", "forever");
  await applyRetention();
  expect(await runIds()).toHaveLength(4);
  vi.stubEnv("SLUICE_RETENTION_DAYS", " 100 ");
  await applyRetention();
  expect(await runIds()).toEqual(["load-0", "load-110"]);
  for (const text of ["30", "0", "1y", "-400"]) {
    vi.stubEnv("SLUICE_RETENTION_DAYS", text);
    expect(readRetentionDays).toThrow(/SLUICE_RETENTION_DAYS takes a number of days, 100 or more/);
  }
});

const anyRun = fc.record({
  dataset: fc.constantFrom("a", "b"),
  days: fc.oneof(fc.integer({ min: 396, max: 408 }), fc.integer({ min: 0, max: 3 })),
  hour: fc.integer({ min: 0, max: 2 }),
  received: fc.constantFrom(0, 30, 1000),
  dropped: fc.constantFrom(0, 1, 20),
  stopped: fc.constantFrom(false, false, false, true),
  delivery: fc.constantFrom(undefined, undefined, "x", "y"),
  statuses: fc.dictionary(fc.constantFrom("c", "d", "e"), fc.constantFrom("pass", "pass", "fail", "skipped")),
  isLate: fc.constantFrom(false, false, true),
});

const CHANGES = {
  owner: () => ok("PATCH", "datasets/a", { owner: "sales" }),
  limit: () => ok("PATCH", "datasets/a", { dropLimit: 0.01 }),
  merge: () => ok("POST", "datasets/a/merge", { from: "b" }),
};

test("whatever happens after thinning, counts, checks and present health are those of a store that keeps all", async () => {
  const anyChanges = fc.shuffledSubarray(Object.keys(CHANGES));
  const property = fc.asyncProperty(
    fc.array(anyRun, { minLength: 25, maxLength: 40 }),
    anyChanges,
    async (drawn, changes) => {
      const runs = drawn.map(({ days, hour, received, dropped, statuses, isLate: _, ...rest }, index) => ({
        ...rest,
        id: `run-${index}`,
        at: isoTime(NOW - days * DAY - hour * HOUR),
        rows: rows(received, Math.min(received, dropped)),
        checks: Object.entries(statuses).map(([name, status]) => ({
          name,
          status,
          failed: status === "fail" ? 2 : undefined,
        })),
      }));
      async function play(retention) {
        await resetStore();
        vi.stubEnv("SLUICE_RETENTION_DAYS", retention);
        const newest = ["a", "b"].map((name) => ({ dataset: name, id: `new-${name}`, at: ago(0), checks: [] }));
        await sendRuns(...newest, ...runs.filter((_, index) => !drawn[index].isLate));
        await applyRetention();
        await sendRuns(...runs);
        for (const change of changes) await CHANGES[change]();
        await sendRuns(...runs);
        const { datasets, checks, days, ownerDays } = await derived();
        const counts = ({ datasetId, owner, day, runs, stopped, received, dropped, failures }) =>
          JSON.stringify([datasetId ?? owner, day, runs, stopped, received, dropped, failures]);
        const counted = (some) =>
          some
            .filter(({ runs }) => runs > 0)
            .map(counts)
            .sort();
        const net = (health) => ownerDays.reduce((sum, day) => sum + day[health], 0);
        return {
          present: datasets.map(({ name, health, dropRate, usualRate, faults }) => ({
            name,
            health,
            dropRate,
            usualRate,
            faults,
          })),
          checks,
          days: counted(days),
          ownerDays: counted(ownerDays),
          net: ["healthy", "unhealthy", "unknown"].map(net),
          recent: days
            .filter(({ day }) => day >= dayOf(NOW) - 400)
            .map(({ datasetId, day, health, runs }) => runs > 0 && `${datasetId} ${day} ${health}`)
            .filter(Boolean)
            .sort(),
        };
      }
      expect(await play("400")).toEqual(await play("forever"));
    },
  );
  await fc.assert(property, { numRuns: 12, seed: 9, endOnFailure: true });
});
