import { type HealthCounts, monitoredIn, percentHealthy } from "@/lib/model/health/tally";
import { type DayRange, eachDay } from "@/lib/model/ranges";
import { dayOf, isoDay } from "@/lib/model/time";
import type { HealthDay } from "@/lib/model/views/overview";
import { db } from "@/lib/platform/store/current";
import { sql } from "@/lib/platform/store/statement";
import type { Catalog } from "@/lib/services/datasets/catalog";
import { remember } from "@/lib/services/revision";

type Change = Omit<HealthCounts, "unmonitored"> & { day: number };

/** OwnerDay holds each day's net change, so a day's counts are the sum of all days up to it. */
async function sumChanges(environment: string, { first, last }: DayRange): Promise<HealthDay[]> {
  const sums = sql`sum(healthy) AS healthy, sum(unhealthy) AS unhealthy, sum(unknown) AS unknown
    FROM "OwnerDay" WHERE environment = ${environment}`;
  const changes = await db().query<Change>(sql`
    SELECT max(day) AS day, ${sums} AND day < ${first} GROUP BY environment
    UNION ALL SELECT day, ${sums} AND day BETWEEN ${first} AND ${last} GROUP BY day`);
  const changeOn = new Map(changes.map((change) => [change.day, change]));
  const before = changes.find(({ day }) => day < first);
  const counts = { healthy: before?.healthy ?? 0, unhealthy: before?.unhealthy ?? 0, unknown: before?.unknown ?? 0 };
  return eachDay({ first, last }).flatMap((day) => {
    for (const health of ["healthy", "unhealthy", "unknown"] as const)
      counts[health] += changeOn.get(day)?.[health] ?? 0;
    return monitoredIn(counts) > 0 ? [{ day: isoDay(day), ...counts, percentHealthy: percentHealthy(counts) }] : [];
  });
}

export async function readHealthTrend({ environment, revision }: Catalog, range: DayRange): Promise<HealthDay[]> {
  const { first } = range;
  const last = Math.min(range.last, dayOf(Date.now()));
  if (last < first) return [];
  return remember(`health trend ${environment} ${first} ${last}`, revision.data, () =>
    sumChanges(environment, { first, last }),
  );
}
