import { DAY, dayOf } from "@/lib/model/time";
import type { Pace } from "@/lib/platform/pace";
import { db } from "@/lib/platform/store/current";
import { idList } from "@/lib/platform/store/dialect";
import { sql } from "@/lib/platform/store/statement";
import { type Transaction, transact } from "@/lib/platform/store/transaction";
import { anchorTimes } from "./anchors";
import { addThinnedDays, sumStoredRuns } from "./thinned-days";

const RESULTS_AT_ONCE = 5000;
const MOST_RUNS_AT_ONCE = 500;

/**
 * Runs that something else still reads: a delivery's ledger, which a resent file must replace and the gate asks for;
 * quarantined rows; and the loads among which a quarantine table's rows are shared out.
 */
const IS_NEEDED = sql`(r.delivery IS NOT NULL AND r.mode = 'load' AND NOT r.replaced
  OR EXISTS (SELECT 1 FROM "QuarantineBlock" b WHERE b."runId" = r.id)
  OR EXISTS (SELECT 1 FROM "QuarantineTable" t WHERE t."datasetId" = r."datasetId"))`;

interface Place {
  at: number;
  id: number;
}

/** Thins the next few runs after `after`, and gives where to go on from. No rollup changes. */
async function thinSome(tx: Transaction, datasetId: number, day: number, after: Place): Promise<Place | undefined> {
  const checks = await tx.prisma.check.count({ where: { datasetId } });
  const limit = Math.min(MOST_RUNS_AT_ONCE, Math.ceil(RESULTS_AT_ONCE / (checks || 1)));
  const runs = await tx.query<Place & { isNeeded: boolean }>(sql`
    SELECT r.id, r.at, ${IS_NEEDED} AS "isNeeded" FROM "Run" r
    WHERE r."datasetId" = ${datasetId} AND r.at >= ${after.at} AND r.at < ${day * DAY}
      AND (r.at > ${after.at} OR r.id > ${after.id}) AND NOT r.thinned ORDER BY r.at, r.id LIMIT ${limit}`);
  await tx.execute(
    sql`UPDATE "Dataset" SET "thinnedBefore" = ${day} WHERE id = ${datasetId} AND "thinnedBefore" < ${day}`,
  );
  const idsOf = (some: Place[]): number[] => some.map(({ id }) => id);
  const anchors = await anchorTimes(tx, datasetId, day, idsOf(runs));
  const due = runs.filter(({ at }) => !anchors.has(at));
  const kept = idList(idsOf(due.filter(({ isNeeded }) => isNeeded)));
  const gone = idList(idsOf(due.filter(({ isNeeded }) => !isNeeded)));

  await tx.execute(sql`DELETE FROM "Result" WHERE "runId" IN ${kept} AND status = 'pass' AND coalesce(failed, 0) = 0`);
  await tx.execute(sql`UPDATE "Run" SET thinned = true WHERE id IN ${kept}`);
  await addThinnedDays(tx, datasetId, await sumStoredRuns(tx, sql`r.id IN ${gone}`));
  await tx.execute(sql`DELETE FROM "Result" WHERE "runId" IN ${gone}`);
  await tx.execute(sql`DELETE FROM "Run" WHERE id IN ${gone}`);
  if (runs.length === limit) return runs.at(-1);
  await tx.execute(sql`DELETE FROM "MonitorEpisode" WHERE "datasetId" = ${datasetId} AND until < ${day * DAY - 1}`);
  return undefined;
}

/**
 * Keeps `days` days of each dataset's runs. They are counted back from its newest run, as the monitors count theirs, so
 * a dataset that has gone silent keeps its story, and history imported oldest first is judged whole.
 */
export async function thinRuns(days: number, pace: Pace): Promise<void> {
  const now = Date.now();
  const datasets = await db().query<{ id: number; lastRunAt: number; thinnedBefore: number }>(sql`
    SELECT id, "lastRunAt", "thinnedBefore" FROM "Dataset" d WHERE EXISTS (
      SELECT 1 FROM "Run" r WHERE r."datasetId" = d.id AND r.at < d."lastRunAt" - ${days * DAY})`);
  for (const { id, lastRunAt, thinnedBefore } of datasets) {
    const day = dayOf(Math.min(lastRunAt, now)) - days;
    let next: Place | undefined = day > thinnedBefore ? { at: 0, id: 0 } : undefined;
    while (next) {
      const after: Place = next;
      next = await pace(() => transact((tx) => thinSome(tx, id, day, after)));
    }
  }
}
