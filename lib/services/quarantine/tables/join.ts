// Puts a quarantine table's rows with their loads. It works from the stored rows and runs alone, so the order in
// which they came cannot matter.
import { type Place, type PlaceOf, placer } from "@/lib/model/quarantine/join";
import { periodsIn, windowsRead } from "@/lib/model/quarantine/periods-read";
import type { TableRow } from "@/lib/model/quarantine/table-rows";
import { DAY, dayOf, MINUTE } from "@/lib/model/time";
import type { QuarantineTable } from "@/lib/platform/generated/sqlite/client";
import { sql } from "@/lib/platform/store/statement";
import { wakeJob } from "@/lib/platform/wake";
import type { Caller } from "@/lib/services/access/caller";
import type { Changes } from "@/lib/services/health/changes";
import { holdRows } from "@/lib/services/quarantine/blocks/hold";
import { JOIN_JOB } from "./merge";
import { makeRuns, tidyRuns } from "./own-runs";
import { recount } from "./recount";
import { cutBlock, moveBlocks, type Placed, stretchesOf, writeSpans } from "./spans";
import { findBasis, IS_OWN, readStretch, type Stretch } from "./windows";

/** About 50 ms of work. The rest is left to a job. */
const BUDGET = { total: 400, cut: 40, move: 1 };
/** Waiting rows this far apart are seldom of one load. Kept in blocks of their own, they keep their ids when it comes. */
const PAUSE = 30 * MINUTE;

export interface Arrivals {
  sender: Caller;
  /** Oldest first, and all of them new. */
  rows: TableRow[];
}

async function hold(changes: Changes, datasetId: number, { sender, rows }: Arrivals, placeOf: PlaceOf): Promise<void> {
  const placed = rows.map((row) => ({ row, place: placeOf(row.at, row.run) }));
  const isWaiting = ({ id, written }: Place): boolean => id === undefined && written === undefined;
  const stretches = stretchesOf(
    placed,
    (a, b) => a.place === b.place && a.row.run === b.row.run && !(isWaiting(a.place) && b.row.at - a.row.at > PAUSE),
  ).map(([start, end]) => ({ place: placed[start]?.place as Place, rows: rows.slice(start, end) }));
  await makeRuns(
    changes,
    datasetId,
    stretches.map(({ place }) => place),
  );
  const blocks = await holdRows(
    changes.tx,
    sender,
    stretches.map(({ place, rows }) => ({
      datasetId,
      runId: place.id as number,
      at: place.at,
      standing: "live",
      rows,
    })),
  );
  let taken = 0;
  const spans = blocks.map((block) => {
    const own = rows.slice(taken, taken + block.works.length);
    taken += own.length;
    return { block, times: own.map(({ at }) => at), run: own[0]?.run };
  });
  await writeSpans(changes.tx, spans);
}

interface StoredSpan {
  id: number;
  firstAt: number;
  lastAt: number;
  run: string | null;
  /** Null when its run is gone. */
  runId: number | null;
  runKey: string | null;
}

/** Gives the time from which blocks were left for later, if any were. */
async function rehome(changes: Changes, datasetId: number, after: number, placeOf: PlaceOf): Promise<number | null> {
  const { tx } = changes;
  const spans = await tx.query<StoredSpan>(sql`
    SELECT s.id, s."firstAt", s."lastAt", s.run, r.id AS "runId", r.key AS "runKey"
    FROM "QuarantineSpan" s JOIN "QuarantineBlock" b ON b.id = s.id LEFT JOIN "Run" r ON r.id = b."runId"
    WHERE s."datasetId" = ${datasetId} AND s."lastAt" > ${after} ORDER BY s."firstAt", s.id`);
  // An action lists its blocks when it starts, and would miss a new one.
  const mayCut = (await tx.prisma.quarantineAction.count({ where: { datasetId, endedAt: null } })) === 0;
  const moves: Placed[] = [];
  let [budget, leftFrom]: [number, number | null] = [BUDGET.total, null];
  for (const { id, firstAt, lastAt, run, runId, runKey } of spans) {
    const place = placeOf(firstAt, run);
    const isWhole = place === placeOf(lastAt, run);
    const isHome = place.id === undefined ? place.key === runKey : place.id === runId;
    if (isWhole && isHome) continue;
    const isCut = !isWhole && mayCut && budget > 0;
    if (isCut) moves.push(...(await cutBlock(tx, id, placeOf)));
    else if (!isHome && (budget > 0 || runId === null)) moves.push({ blockId: id, place });
    if (!isCut && (!isWhole || budget <= 0)) leftFrom ??= firstAt;
    budget -= isCut ? BUDGET.cut : BUDGET.move;
  }
  await makeRuns(
    changes,
    datasetId,
    moves.map(({ place }) => place),
  );
  await moveBlocks(tx, moves);
  return leftFrom;
}

async function settleCounts(
  changes: Changes,
  table: QuarantineTable,
  stretch: Stretch,
  leftFrom: number | null,
): Promise<void> {
  const { datasetId } = table;
  const { windows, after } = stretch;
  // Until its rows have reached it, a load must not look as if it had quarantined none.
  const read = windowsRead(windows, periodsIn(table.periods)).filter(({ until }) => until < (leftFrom ?? Infinity));
  const wasRead = new Set(read);
  await makeRuns(
    changes,
    datasetId,
    read.filter(({ until }) => until > after),
  );
  await tidyRuns(changes, datasetId, dayOf(after) * DAY, new Set(read.map(({ key }) => key)));
  const earlier = await changes.tx.query<{ id: number; key: string }>(sql`
    SELECT r.id, r.key FROM "Run" r WHERE r."datasetId" = ${datasetId} AND r.at > ${after}
      AND (${IS_OWN} OR EXISTS (SELECT 1 FROM "JoinedLoad" j WHERE j."runId" = r.id))`);
  const idOf = new Map(earlier.map(({ id, key }) => [key, id]));
  const loads = new Map<number, boolean>();
  for (const window of windows) {
    const id = window.id ?? idOf.get(window.key);
    if (id !== undefined) loads.set(id, wasRead.has(window));
  }
  await recount(
    changes,
    datasetId,
    loads,
    earlier.flatMap(({ id }) => (loads.has(id) ? [] : id)),
  );
}

/** `changedFrom` is the earliest time at which rows or runs are new. */
export async function joinRows(
  changes: Changes,
  table: QuarantineTable,
  changedFrom: number,
  arrivals?: Arrivals,
): Promise<void> {
  const { tx } = changes;
  const { datasetId } = table;
  const due = Math.min(changedFrom, table.dueFrom ?? Infinity);
  const basis = await findBasis(tx, datasetId, table.basis, due);
  const stretch = await readStretch(tx, datasetId, basis, basis === table.basis ? due : 0);
  const placeOf = placer(stretch.windows);
  if (arrivals) await hold(changes, datasetId, arrivals, placeOf);
  const dueFrom = await rehome(changes, datasetId, stretch.after, placeOf);
  await settleCounts(changes, table, stretch, dueFrom);
  await tx.prisma.quarantineTable.update({ where: { datasetId }, data: { basis, dueFrom } });
  if (dueFrom !== null) wakeJob(JOIN_JOB);
}
