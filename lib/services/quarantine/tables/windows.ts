// The loads that a quarantine table's rows can join.
import { type ReportedLoad, type Window, windowsOfGrowth, windowsOfLoads } from "@/lib/model/quarantine/join";
import { SUMMARY_PREFIX } from "@/lib/model/quarantine/table-rows";
import { DAY, dayOf } from "@/lib/model/time";
import type { Db } from "@/lib/platform/store/current";
import { literal, type Statement, sql } from "@/lib/platform/store/statement";

/** Several tools may count the same rows written, so only the best of them is used. */
const BASES = ["summaries", "loads", "audits"] as const;
export type Basis = (typeof BASES)[number];

/** Sluice's own runs have no hash. */
export const IS_OWN = literal("r.hash = ''");
/** A contract's load quarantines its own rows. */
const IS_LOAD = sql`NOT r.stopped AND NOT r.replaced AND NOT ${IS_OWN} AND r.contract IS NULL
  AND (r.written IS NOT NULL OR r.mode = 'load' AND r.received IS NOT NULL)`;
const FILTERS = { summaries: sql`${IS_LOAD} AND r.key LIKE ${`${SUMMARY_PREFIX}%`}`, loads: IS_LOAD };

/** A load's window depends on its neighbours, so a change reaches this many loads back. */
const NEIGHBOURS = 3;

/** Only runs from `from` on can be new since `known` was found. */
export async function findBasis(db: Db, datasetId: number, known: string | null, from: number): Promise<Basis> {
  for (const basis of BASES) {
    if (basis === known || basis === "audits") return basis;
    const found = await db.query(sql`
      SELECT id FROM "Run" r WHERE r."datasetId" = ${datasetId} AND r.at >= ${known ? from : 0} AND ${FILTERS[basis]} LIMIT 1`);
    if (found.length > 0) return basis;
  }
  return "audits";
}

export interface Stretch {
  windows: Window[];
  /** Nothing up to this time is touched by the change. */
  after: number;
}

async function readGrowth(db: Db, datasetId: number, from: number): Promise<Stretch> {
  const windows = windowsOfGrowth(
    await db.query(sql`
      SELECT key, at, total FROM (
        SELECT key, at, total, lag(total) OVER (ORDER BY at, key) AS earlier FROM "Run"
        WHERE "datasetId" = ${datasetId} AND mode = 'audit' AND contract IS NOT NULL AND total IS NOT NULL) AS audits
      WHERE earlier IS NULL OR total <> earlier ORDER BY at, key`),
  );
  // An export speaks for the load before it too.
  return { windows, after: windows.filter(({ until }) => until < from).at(-2)?.until ?? -1 };
}

/** An update's flows share their rows, so a stretch begins with the first of them. */
async function firstFlowAt(db: Db, loads: Statement, at: number): Promise<number> {
  const today = sql`${loads} AND r.at >= ${dayOf(at) * DAY}`;
  const [first] = await db.query<{ at: number | null }>(sql`
    SELECT min(r.at) AS at FROM "Run" r WHERE ${today} AND r.at < ${at}
      AND r."updateId" IN (SELECT r."updateId" FROM "Run" r WHERE ${loads} AND r.at >= ${at} AND r.at < ${at + DAY})`);
  return first?.at ?? at;
}

/** The windows that a change at `from` or later can alter. */
export async function readStretch(db: Db, datasetId: number, basis: Basis, from: number): Promise<Stretch> {
  if (basis === "audits") return readGrowth(db, datasetId, from);
  const loads = sql`r."datasetId" = ${datasetId} AND ${FILTERS[basis]}`;
  // A row that names its run may be up to a day from it, on either side.
  const margin = basis === "summaries" ? DAY : 0;
  const changedFrom = from === Infinity ? from : await firstFlowAt(db, loads, from - margin);
  const [settled] = await db.query<{ at: number }>(sql`
    SELECT at FROM "Run" r WHERE ${loads} AND r.at < ${changedFrom} ORDER BY r.at DESC LIMIT 1 OFFSET ${NEIGHBOURS}`);
  const start = settled ? await firstFlowAt(db, loads, settled.at) : 0;
  const windows = windowsOfLoads(
    await db.query<ReportedLoad>(sql`
      SELECT r.id, r.key, r.at, r.written, r."updateId", u.at AS "updateAt", u.state AS "updateState"
      FROM "Run" r LEFT JOIN "PipelineUpdate" u ON u.id = r."updateId"
      WHERE ${loads} AND r.at >= ${start - margin} ORDER BY r.at, r.key`),
  );
  return { windows, after: windows.findLast(({ at }) => at === settled?.at)?.until ?? -1 };
}
