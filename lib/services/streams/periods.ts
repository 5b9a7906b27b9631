// The charts' data: each window is added to one period of each range, and periods that no range shows are deleted.
import { addCounts, type Counts } from "@/lib/model/streams/counts";
import { HOUR, MINUTE } from "@/lib/model/time";
import { STREAM_RANGES, type StreamRange } from "@/lib/model/views/streams";
import { insertRows, onConflict } from "@/lib/platform/store/bulk";
import type { Db } from "@/lib/platform/store/current";
import { sql } from "@/lib/platform/store/statement";

const COLUMNS = { datasetId: "int", range: "text", start: "float", counts: "text" } as const;
const REPLACE = onConflict("StreamPeriod", ["datasetId", "range", "start"], ["counts"]);

export interface Steps {
  stepMs: number;
  /** The starts of the first and the last period. */
  first: number;
  last: number;
}

/** The periods of a range that ends with the one holding `time`. */
export function stepsOf(range: StreamRange, windowMs: number, time: number): Steps {
  const shapes = { live: [windowMs, 120], day: [10 * MINUTE, 144], week: [HOUR, 168] } as const;
  const [stepMs, periods] = shapes[range];
  const last = time - (time % stepMs);
  return { stepMs, first: last - (periods - 1) * stepMs, last };
}

export async function addToPeriods(
  db: Db,
  datasetId: number,
  windowMs: number,
  at: number,
  counts: Counts,
): Promise<void> {
  const ranges = STREAM_RANGES.map((range) => ({ range, ...stepsOf(range, windowMs, at) }));
  const stored = await db.prisma.streamPeriod.findMany({
    where: { OR: ranges.map(({ range, last }) => ({ datasetId, range, start: last })) },
  });
  const rows = ranges.map(({ range, last }) => {
    const before = stored.flatMap((period): Counts[] => (period.range === range ? [JSON.parse(period.counts)] : []));
    return { datasetId, range, start: last, counts: JSON.stringify(addCounts([...before, counts])) };
  });
  await insertRows(db, "StreamPeriod", COLUMNS, rows, REPLACE);
  for (const { range, first, stepMs } of ranges.filter(
    ({ range }) => !stored.some((period) => period.range === range),
  )) {
    await db.execute(
      sql`DELETE FROM "StreamPeriod" WHERE "datasetId" = ${datasetId} AND "range" = ${range} AND start < ${first - stepMs}`,
    );
  }
}

export async function findPeriods(
  db: Db,
  datasetId: number,
  range: StreamRange,
  first: number,
): Promise<{ start: number; counts: Counts }[]> {
  const stored = await db.query<{ start: number; counts: string }>(sql`
    SELECT start, counts FROM "StreamPeriod" WHERE "datasetId" = ${datasetId} AND "range" = ${range} AND start >= ${first} ORDER BY start`);
  return stored.map(({ start, counts }) => ({ start, counts: JSON.parse(counts) }));
}
