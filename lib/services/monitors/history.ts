import { compareText } from "@/lib/model/collections";
import { DAY } from "@/lib/model/time";
import type { Kind } from "@/lib/model/vocabulary";
import type { ReadFailures } from "@/lib/monitors/dataset/jumps";
import type { SeenRun } from "@/lib/monitors/dataset/observe";
import { readTuples } from "@/lib/platform/store/bulk";
import type { Db } from "@/lib/platform/store/current";
import { idList } from "@/lib/platform/store/dialect";
import { literal, type Statement, sql } from "@/lib/platform/store/statement";

/** Enough for a monthly table, and for the month ends of a busy one. */
const HISTORY = { days: 400, runs: 2400, busyDays: 100, busyRuns: 20_000 };

const COLUMNS = [
  ...(["id", "at", "mode", "status", "stopped", "replaced", "received", "removed", "written", "total"] as const),
  ...(["delivery", "dataVersion", "foldedIn", "build", "freshness"] as const),
] as const;

type ValuesOf<Names> = { [Index in keyof Names]: SeenRun[Names[Index] & keyof SeenRun] };
type RunValues = ValuesOf<typeof COLUMNS>;

export interface Subject {
  id: number;
  owner: string | null;
  intervalHours: number | null;
  lastRunAt: number | null;
  sample: boolean;
  heardAt: number | null;
}

/** By the alphabet an error or a failure comes before a pass. Most datasets have no such check, and skip the search. */
function resultOf(datasetId: number, kind: Kind): Statement {
  const checks = sql`SELECT id FROM "Check" WHERE "datasetId" = ${datasetId} AND kind = ${kind}`;
  return sql`CASE WHEN EXISTS (${checks}) THEN
    (SELECT min(x.status) FROM "Result" x WHERE x."runId" = r.id AND x."checkId" IN (${checks})) END`;
}

/** Ties are ordered by what the runs hold, since their ids depend on when they arrived. */
function oldestFirst(a: SeenRun, b: SeenRun): number {
  return (
    a.at - b.at ||
    compareText(JSON.stringify({ ...a, id: 0, foldedIn: 0 }), JSON.stringify({ ...b, id: 0, foldedIn: 0 }))
  );
}

/** A literal is made several times as quickly as `readRows` fills an object, and a pass makes a million. */
function runOf(values: RunValues): SeenRun {
  return {
    id: values[0],
    at: values[1],
    mode: values[2],
    status: values[3],
    stopped: values[4],
    replaced: values[5],
    received: values[6],
    removed: values[7],
    written: values[8],
    total: values[9],
    delivery: values[10],
    dataVersion: values[11],
    foldedIn: values[12],
    build: values[13],
    freshness: values[14],
  };
}

/** The runs that monitors learn from, oldest first. */
export async function readSeenRuns(db: Db, { id, intervalHours, lastRunAt }: Subject): Promise<SeenRun[]> {
  if (lastRunAt === null) return [];
  const [oldest, busyStart] = [lastRunAt - HISTORY.days * DAY, lastRunAt - HISTORY.busyDays * DAY];
  const start = sql`coalesce((
    SELECT CASE WHEN at > ${busyStart} THEN ${busyStart} ELSE at END FROM "Run" WHERE "datasetId" = ${id} AND at >= ${oldest}
    ORDER BY at DESC LIMIT 1 OFFSET ${HISTORY.runs}), ${oldest})`;
  const runs = await readTuples<RunValues>(
    db,
    COLUMNS,
    sql`FROM (
      SELECT id, at, mode, status, stopped, replaced, received, dropped + quarantined AS removed, written, total, delivery,
        "dataVersion", "groupId" AS "foldedIn", 
        CASE WHEN received IS NULL OR mode <> 'load' OR "groupId" IS NOT NULL THEN ${resultOf(id, "build")} END AS build,
        ${intervalHours === null ? literal("NULL") : resultOf(id, "freshness")} AS freshness
      FROM "Run" r WHERE "datasetId" = ${id} AND at >= ${start}
        AND at >= (SELECT "thinnedBefore" * CAST(${DAY} AS double precision) FROM "Dataset" WHERE id = ${id})
      ORDER BY at DESC LIMIT ${HISTORY.busyRuns}) AS newest`,
  );
  return runs.map(runOf).sort(oldestFirst);
}

export function failuresIn(db: Db): ReadFailures {
  return (runIds) =>
    db.query(sql`
      SELECT x."runId", c.name, x.failed FROM "Result" x CROSS JOIN "Check" c
      WHERE x."runId" IN ${idList(runIds)} AND x.failed > 0 AND c.id = x."checkId"
        AND coalesce(x.action, c.action, '') <> 'warn' ORDER BY c.name`);
}
