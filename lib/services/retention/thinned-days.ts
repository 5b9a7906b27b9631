// What is left of deleted runs: their counts by day, and enough of their ids to know them again.
import { hash } from "node:crypto";
import { entryOf, groupBy } from "@/lib/model/collections";
import { isCounted, type RunFacts } from "@/lib/model/health/memory";
import { DAY, dayOf } from "@/lib/model/time";
import { insertRows, onConflict } from "@/lib/platform/store/bulk";
import type { Db } from "@/lib/platform/store/current";
import { idList, selectRows } from "@/lib/platform/store/dialect";
import { type Statement, sql } from "@/lib/platform/store/statement";
import type { Transaction } from "@/lib/platform/store/transaction";
import type { Arrival } from "@/lib/services/ingest/runs";
import { RETENTION_DAYS } from "./setting";

const KEY = { datasetId: "int", day: "int" } as const;
const COUNTS = { runs: "int", stopped: "int", received: "float", dropped: "float", quarantined: "float" } as const;
const VALUES = { ...COUNTS, failures: "text", keys: "text" } as const;
const COUNT_NAMES = Object.keys(COUNTS) as (keyof typeof COUNTS)[];

/** Some of one day's runs, summed. */
export interface DaySum extends Record<keyof typeof COUNTS, number> {
  day: number;
  failures: [check: string, rows: number][];
  keys: string[];
}

type StoredSum = Omit<DaySum, "failures" | "keys"> & { datasetId: number; failures: string; keys: string };

function digestOf(runKey: string): string {
  return hash("sha1", runKey, "base64").slice(0, 11);
}

export function emptySum(day: number): DaySum {
  return { day, runs: 0, stopped: 0, received: 0, dropped: 0, quarantined: 0, failures: [], keys: [] };
}

/** One sum for each day. */
export function sumByDay(sums: DaySum[]): DaySum[] {
  return Array.from(
    groupBy(sums, ({ day }) => day),
    ([day, same]) => {
      const total = emptySum(day);
      const failures = new Map<string, number>();
      for (const sum of same) {
        for (const name of COUNT_NAMES) total[name] += sum[name];
        for (const [check, rows] of sum.failures) failures.set(check, (failures.get(check) ?? 0) + rows);
      }
      return { ...total, failures: [...failures], keys: same.flatMap(({ keys }) => keys) };
    },
  );
}

/** What each of the stored runs that match adds to its day. `which` reads a run named `r`. */
export async function sumStoredRuns(db: Db, which: Statement): Promise<DaySum[]> {
  const runs = await db.query<RunFacts & { id: number; key: string }>(sql`
    SELECT id, key, at, stopped, replaced, received, dropped, quarantined FROM "Run" r WHERE ${which}`);
  const broken = await db.query<{ runId: number; name: string; failed: number }>(sql`
    SELECT x."runId", c.name, x.failed FROM "Run" r CROSS JOIN "Result" x CROSS JOIN "Check" c
    WHERE ${which} AND x."runId" = r.id AND x.failed > 0 AND c.id = x."checkId"`);
  const brokenIn = groupBy(broken, ({ runId }) => runId);
  return runs.map((run): DaySum => {
    const sum = { ...emptySum(dayOf(run.at)), runs: 1, stopped: Number(run.stopped), keys: [digestOf(run.key)] };
    if (!isCounted(run)) return sum;
    const failures: DaySum["failures"] = (brokenIn.get(run.id) ?? []).map(({ name, failed }) => [name, failed]);
    return {
      ...sum,
      received: run.received ?? 0,
      dropped: run.dropped ?? 0,
      quarantined: run.quarantined ?? 0,
      failures,
    };
  });
}

export async function readThinnedDays(db: Db, which: Statement): Promise<DaySum[]> {
  const stored = await db.query<StoredSum>(sql`SELECT * FROM "ThinnedDay" WHERE ${which}`);
  return stored.map((row) => ({ ...row, failures: JSON.parse(row.failures), keys: row.keys.split(" ") }));
}

export async function addThinnedDays(db: Db, datasetId: number, sums: DaySum[]): Promise<void> {
  const days = idList(new Set(sums.map(({ day }) => day)));
  const stored = await readThinnedDays(db, sql`"datasetId" = ${datasetId} AND day IN ${days}`);
  const rows = sumByDay([...stored, ...sums]).map(
    (sum): StoredSum => ({ ...sum, datasetId, failures: JSON.stringify(sum.failures), keys: sum.keys.join(" ") }),
  );
  const replace = onConflict("ThinnedDay", Object.keys(KEY), Object.keys(VALUES));
  await insertRows(db, "ThinnedDay", { ...KEY, ...VALUES }, rows, replace);
}

/** Leaves out the runs that retention has deleted, since their days count them already. */
export async function withoutThinned(tx: Transaction, arrivals: Arrival[]): Promise<Arrival[]> {
  const old = arrivals.filter(({ run, replaces }) => !replaces && run.at < tx.now - RETENTION_DAYS.least * DAY);
  if (old.length === 0) return arrivals;
  // The fold of only some of a run's events may fall on the other side of midnight.
  const wanted = old.map(({ datasetId, run }) => ({ datasetId, day: dayOf(run.at) }));
  const days = await tx.query<{ datasetId: number; keys: string }>(sql`
    SELECT DISTINCT t."datasetId", t.keys FROM (SELECT DISTINCT * FROM (${selectRows(KEY, wanted)}) AS sent) AS s
    CROSS JOIN "ThinnedDay" t WHERE t."datasetId" = s."datasetId" AND t.day BETWEEN s.day - 1 AND s.day + 1`);
  const digests = new Map<number, Set<string>>();
  for (const { datasetId, keys } of days)
    for (const digest of keys.split(" ")) entryOf(digests, datasetId, () => new Set<string>()).add(digest);
  const thinned = new Set(old.filter(({ datasetId, run }) => digests.get(datasetId)?.has(digestOf(run.id))));
  return arrivals.filter((arrival) => !thinned.has(arrival));
}
