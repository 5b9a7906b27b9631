import { groupBy, known } from "@/lib/model/collections";
import { applyOutcome, type CheckState, type ChecksByName, type Outcome } from "@/lib/model/health/checks";
import {
  byEventTime,
  emptyMemory,
  type Memory,
  POOL_ROWS,
  type RunFacts,
  rememberCounts,
  rememberRun,
  USUAL_DAYS,
} from "@/lib/model/health/memory";
import type { Day, History } from "@/lib/model/health/replay";
import { DAY, dayOf } from "@/lib/model/time";
import type { Db } from "@/lib/platform/store/current";
import { idList } from "@/lib/platform/store/dialect";
import { literal, type Statement, sql } from "@/lib/platform/store/statement";

export const RUN_FACTS = literal("id, at, mode, status, stopped, replaced, received, dropped, quarantined, total");
// These mirror `rememberRun` and `isCounted`, to find the few runs that a memory holds without reading them all.
const SAYS_SOMETHING = literal(
  "(stopped OR received IS NOT NULL OR coalesce(status, CASE WHEN total IS NULL THEN '' ELSE 'skipped' END) <> 'skipped')",
);
const COUNTED = literal("NOT stopped AND NOT replaced AND received > 0");
/** Enough to see every run of a tie. */
const TIED_RUNS = 20;

type StoredOutcome = Outcome & { checkId: number };

/** Oldest first: the runs from which the memory at the start of `day` is made. */
export async function readRemembered(db: Db, datasetId: number, day: number): Promise<RunFacts[]> {
  const newest = (filter: Statement, limit: number): Statement => sql`
    SELECT id FROM (
      SELECT id FROM "Run" WHERE "datasetId" = ${datasetId} AND at < ${day * DAY} AND ${filter} ORDER BY at DESC LIMIT ${limit}
    ) AS newest`;
  const runs = await db.query<RunFacts>(sql`
    SELECT ${RUN_FACTS} FROM "Run" WHERE id IN (
      ${newest(SAYS_SOMETHING, TIED_RUNS)}
      UNION ${newest(sql`mode = 'load' AND ${SAYS_SOMETHING}`, TIED_RUNS)}
      UNION ${newest(COUNTED, POOL_ROWS + TIED_RUNS)})`);
  return runs.sort(byEventTime);
}

async function memoryBefore(db: Db, datasetId: number, day: number): Promise<Memory> {
  const earlier = sql`FROM "DatasetDay" WHERE "datasetId" = ${datasetId} AND day < ${day}`;
  const days = await db.query<Day>(sql`
    SELECT day, received, dropped, quarantined ${earlier} AND received > 0 ORDER BY day DESC LIMIT ${USUAL_DAYS + 1}`);
  const [last] = await db.query<Day>(sql`SELECT health, "healthSince" ${earlier} ORDER BY day DESC LIMIT 1`);

  const memory = emptyMemory();
  for (const run of await readRemembered(db, datasetId, day)) rememberRun(memory, run);
  for (const each of days.reverse())
    rememberCounts(memory, each.day * DAY, [each.received, each.dropped + each.quarantined]);
  if (last) memory.standing = [last.health, last.healthSince];
  return memory;
}

/** Sets each of these checks back to its newest result before `time`. */
async function rewindChecks(db: Db, datasetId: number, checks: CheckState[], time: number): Promise<void> {
  const moved = new Map(checks.map((check) => [check.id, check]));
  for (const check of moved.values())
    Object.assign(check, { at: null, status: null, passed: null, failed: null, message: null });
  if (moved.size === 0 || time === 0) return;
  const outcomes = await db.query<StoredOutcome & { at: number }>(sql`
    SELECT c.id AS "checkId", r.at, x.status, x.passed, x.failed, x.message
    FROM "Check" c CROSS JOIN "Run" r CROSS JOIN "Result" x
    WHERE c.id IN ${idList(moved.keys())} AND r."datasetId" = ${datasetId} AND x."runId" = r.id AND x."checkId" = c.id
      AND r.at = (
        SELECT er.at FROM "Run" er CROSS JOIN "Result" ex
        WHERE er."datasetId" = ${datasetId} AND er.at < ${time}
          AND ex."runId" = er.id AND ex."checkId" = c.id AND ex.status <> 'skipped'
        ORDER BY er.at DESC LIMIT 1)`);
  for (const outcome of outcomes) applyOutcome(known(moved, outcome.checkId), outcome.at, outcome);
}

/** A dataset as it was before the day of `from`, and its stored runs since: for changes to its past. */
export async function rewind(
  db: Db,
  { id: datasetId, thinnedBefore }: { id: number; thinnedBefore: number },
  checks: ChecksByName,
  from: number,
): Promise<History> {
  // A memory is taken at the newest run, so that run must be among those played again.
  const [newest] = await db.query<{ at: number }>(sql`
    SELECT at FROM "Run" WHERE "datasetId" = ${datasetId} ORDER BY at DESC LIMIT 1`);
  const changedDay = dayOf(Math.min(from, newest?.at ?? 0));
  const day = Math.max(changedDay, thinnedBefore);
  const since = sql`r."datasetId" = ${datasetId} AND r.at >= ${day * DAY}`;
  const runs = await db.query<RunFacts & { id: number }>(sql`SELECT ${RUN_FACTS} FROM "Run" r WHERE ${since}`);
  const outcomes = await db.query<StoredOutcome & { runId: number }>(sql`
    SELECT x."runId", x."checkId", x.status, x.passed, x.failed, x.message
    FROM "Run" r CROSS JOIN "Result" x WHERE ${since} AND x."runId" = r.id`);
  // A late run on a thinned day is not played, yet it may hold any check's newest result.
  const moved = [...checks.values()].filter(({ at }) => changedDay < day || (at !== null && at >= day * DAY));
  await rewindChecks(db, datasetId, moved, day * DAY);
  const byId = new Map([...checks.values()].map((check) => [check.id, check]));
  const byRun = groupBy(outcomes, ({ runId }) => runId);
  return {
    time: day * DAY - 1,
    checks,
    memory: day === 0 ? emptyMemory() : await memoryBefore(db, datasetId, day),
    runs: runs.map((run) => ({
      ...run,
      results: (byRun.get(run.id) ?? []).map((outcome) => ({ check: known(byId, outcome.checkId), outcome })),
    })),
  };
}
