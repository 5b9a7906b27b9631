// Health is played again from the first day that is not thinned. These old runs are what it starts from.
import { emptyMemory, isCounted, rememberRun } from "@/lib/model/health/memory";
import { DAY } from "@/lib/model/time";
import type { Db } from "@/lib/platform/store/current";
import { idList, selectRows } from "@/lib/platform/store/dialect";
import { sql } from "@/lib/platform/store/statement";
import { readRemembered } from "@/lib/services/health/rewind";

/** The last report, the last load, and the loads that make up the latest drop rate. */
async function rememberedTimes(db: Db, datasetId: number, day: number): Promise<(number | undefined)[]> {
  const runs = await readRemembered(db, datasetId, day);
  const memory = emptyMemory();
  for (const run of runs) rememberRun(memory, run);
  const pooled = runs.filter(isCounted).slice(-memory.pool.length);
  return [memory.report?.[0], memory.load?.[0], ...pooled.map(({ at }) => at)];
}

/** Of the checks in these runs, when each had its last result before `day`, if that is in one of them. */
async function lastResultTimes(db: Db, datasetId: number, day: number, runIds: number[]): Promise<number[]> {
  const newest = await db.query<{ checkId: number; at: number }>(sql`
    SELECT x."checkId", max(r.at) AS at FROM "Run" r CROSS JOIN "Result" x
    WHERE r.id IN ${idList(runIds)} AND x."runId" = r.id AND x.status <> 'skipped' GROUP BY x."checkId"`);
  const last = await db.query<{ at: number }>(sql`
    SELECT s.at FROM (${selectRows({ checkId: "int", at: "float" }, newest)}) AS s WHERE (
      SELECT r.id FROM "Run" r CROSS JOIN "Result" x WHERE r."datasetId" = ${datasetId} AND r.at > s.at AND r.at < ${day * DAY}
        AND x."runId" = r.id AND x."checkId" = s."checkId" AND x.status <> 'skipped' ORDER BY r.at LIMIT 1) IS NULL`);
  return last.map(({ at }) => at);
}

/** The times at which these runs, which are from before `day`, must stay whole. By time, so that a tie stays too. */
export async function anchorTimes(db: Db, datasetId: number, day: number, runIds: number[]): Promise<Set<unknown>> {
  return new Set([
    ...(await rememberedTimes(db, datasetId, day)),
    ...(await lastResultTimes(db, datasetId, day, runIds)),
  ]);
}
