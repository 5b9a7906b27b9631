import { entryOf } from "@/lib/model/collections";
import type { Day } from "@/lib/model/health/replay";
import { insertRows, onConflict, readRows } from "@/lib/platform/store/bulk";
import type { Db } from "@/lib/platform/store/current";
import { selectRows } from "@/lib/platform/store/dialect";
import { sql } from "@/lib/platform/store/statement";

export type StoredDay = Omit<Day, "failures"> & { datasetId: number; failures: string | null };

/** A dataset's days from some day on, as stored and as they should be. */
export interface DayChange {
  datasetId: number;
  environment: string;
  before: { owner: string; days: StoredDay[] };
  after: { owner: string; days: Day[] };
}

const COUNTS = { runs: "int", stopped: "int", received: "float", dropped: "float", quarantined: "float" } as const;
const DAY_VALUES = { ...COUNTS, failures: "text", healthBefore: "text", health: "text", healthSince: "float" } as const;
const DAY_KEY = { datasetId: "int", day: "int" } as const;
const OWNER_VALUES = { ...COUNTS, healthy: "int", unhealthy: "int", unknown: "int" } as const;
const OWNER_KEY = { environment: "text", day: "int", owner: "text" } as const;
const COUNT_NAMES = Object.keys(COUNTS) as (keyof typeof COUNTS)[];
const VALUE_NAMES = Object.keys(DAY_VALUES) as (keyof typeof DAY_VALUES)[];

type OwnerDay = { environment: string; day: number; owner: string } & Record<keyof typeof OWNER_VALUES, number>;

export function readDays(db: Db, starts: { datasetId: number; day: number }[]): Promise<StoredDay[]> {
  const sent = starts.map(({ datasetId, day }) => ({ id: datasetId, since: day }));
  return readRows<StoredDay>(
    db,
    ["datasetId", "day", ...VALUE_NAMES],
    sql`
    FROM (${selectRows({ id: "int", since: "int" }, sent)}) AS s CROSS JOIN "DatasetDay" WHERE "datasetId" = s.id AND day >= s.since`,
  );
}

export function parseDay(stored: StoredDay): Day {
  return { ...stored, failures: stored.failures ? JSON.parse(stored.failures) : {} };
}

function addToOwner(
  sums: Map<string, OwnerDay>,
  environment: string,
  owner: string,
  day: StoredDay,
  sign: number,
): void {
  const sum = entryOf(sums, `${environment} ${day.day} ${owner}`, (): OwnerDay => {
    const zeros = {
      runs: 0,
      stopped: 0,
      received: 0,
      dropped: 0,
      quarantined: 0,
      healthy: 0,
      unhealthy: 0,
      unknown: 0,
    };
    return { environment, day: day.day, owner, ...zeros };
  });
  for (const name of COUNT_NAMES) sum[name] += sign * day[name];
  if (day.health !== "unmonitored" && day.health !== "retired") sum[day.health] += sign;
  if (day.healthBefore !== "unmonitored" && day.healthBefore !== "retired") sum[day.healthBefore] -= sign;
}

/** Writes the days that differ, and moves their owners' totals by the difference. */
export async function writeDays(db: Db, changes: DayChange[]): Promise<void> {
  const written: StoredDay[] = [];
  const removed: StoredDay[] = [];
  const sums = new Map<string, OwnerDay>();
  for (const { datasetId, environment, before, after } of changes) {
    const stored = new Map(before.days.map((day) => [day.day, day]));
    for (const day of after.days) {
      const failures = JSON.stringify(day.failures);
      const next: StoredDay = { ...day, datasetId, failures: failures === "{}" ? null : failures };
      const previous = stored.get(day.day);
      stored.delete(day.day);
      const same = previous && VALUE_NAMES.every((name) => previous[name] === next[name]);
      if (same && before.owner === after.owner) continue;
      if (!same) written.push(next);
      if (previous) addToOwner(sums, environment, before.owner, previous, -1);
      addToOwner(sums, environment, after.owner, next, 1);
    }
    for (const gone of stored.values()) {
      removed.push(gone);
      addToOwner(sums, environment, before.owner, gone, -1);
    }
  }
  if (removed.length > 0) {
    await db.execute(sql`DELETE FROM "DatasetDay" WHERE ("datasetId", day) IN (${selectRows(DAY_KEY, removed)})`);
  }
  const replace = onConflict("DatasetDay", Object.keys(DAY_KEY), VALUE_NAMES);
  await insertRows(db, "DatasetDay", { ...DAY_KEY, ...DAY_VALUES }, written, replace);
  const add = onConflict("OwnerDay", Object.keys(OWNER_KEY), Object.keys(OWNER_VALUES), (a, b) => `${a} + ${b}`);
  await insertRows(db, "OwnerDay", { ...OWNER_KEY, ...OWNER_VALUES }, [...sums.values()], add);
}
