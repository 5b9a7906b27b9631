import type { ChecksByName } from "@/lib/model/health/checks";
import type { Day } from "@/lib/model/health/replay";
import { DAY } from "@/lib/model/time";
import type { Db } from "@/lib/platform/store/current";
import { sql } from "@/lib/platform/store/statement";
import { readDays, writeDays } from "@/lib/services/health/rollups";
import { emptySum, readThinnedDays, sumByDay, sumStoredRuns } from "./thinned-days";

interface Thinned {
  id: number;
  environment: string;
  owner: string | null;
  filedUnder: string;
  thinnedBefore: number;
}

type Standing = Pick<Day, "health" | "healthSince">;

/**
 * Sums the thinned days again from `firstDay` on, after a change to the runs that they still have. Their health stays
 * as it was judged, because the results that decided it are gone.
 */
export async function recountThinnedDays(
  db: Db,
  dataset: Thinned,
  checks: ChecksByName,
  firstDay: number,
): Promise<void> {
  const { id, environment, thinnedBefore } = dataset;
  const stored = (await readDays(db, [{ datasetId: id, day: firstDay }])).filter(({ day }) => day < thinnedBefore);
  const sums = sumByDay([
    ...stored.map(({ day }) => emptySum(day)),
    ...(await readThinnedDays(db, sql`"datasetId" = ${id} AND day >= ${firstDay}`)),
    ...(await sumStoredRuns(
      db,
      sql`r."datasetId" = ${id} AND r.at >= ${firstDay * DAY} AND r.at < ${thinnedBefore * DAY}`,
    )),
  ]);
  const [earlier] = await db.query<Standing>(sql`
    SELECT health, "healthSince" FROM "DatasetDay" WHERE "datasetId" = ${id} AND day < ${firstDay} ORDER BY day DESC LIMIT 1`);
  const judged = new Map(stored.map((day) => [day.day, day]));
  let standing: Standing = earlier ?? { health: "unmonitored", healthSince: null };
  const days = sums
    .sort((a, b) => a.day - b.day)
    .map(({ failures, ...counts }): Day => {
      const healthBefore = standing.health;
      standing = judged.get(counts.day) ?? standing;
      const byId = failures.flatMap(([name, rows]) => (checks.has(name) ? [[checks.get(name)?.id, rows]] : []));
      const { health, healthSince } = standing;
      return { ...counts, failures: Object.fromEntries(byId), healthBefore, health, healthSince };
    });
  const before = { owner: dataset.filedUnder, days: stored };
  await writeDays(db, [{ datasetId: id, environment, before, after: { owner: dataset.owner ?? "", days } }]);
}
