// Finds the blocks that a filter can match from their summaries, which are kept in memory, and reads only those.
import { setImmediate as nextTurn } from "node:timers/promises";
import { chunksOf, sumBy } from "@/lib/model/collections";
import type { Row } from "@/lib/model/quarantine/block";
import { Matcher, type Summarised } from "@/lib/model/quarantine/filter";
import { mayHold } from "@/lib/model/quarantine/sieve";
import type { RowFilter } from "@/lib/model/views/quarantine-rows";
import { db } from "@/lib/platform/store/current";
import { idList } from "@/lib/platform/store/dialect";
import { sql } from "@/lib/platform/store/statement";
import { readRevision, remember } from "@/lib/services/revision";
import { loadBlocks } from "./store";

export interface Entry extends Summarised {
  sender: string;
  revision: number;
  /** Read when a search first needs it. */
  sieve?: Uint8Array;
}

export interface Index {
  asOf: number;
  /** Those with rows that have values. Newest run first, and each run's in the order they were sent. */
  entries: Entry[];
  /** The newest revision among all the dataset's blocks. */
  through: number;
}

const READ_AT_ONCE = 200;
/** About 50 ms of work. */
const ROWS_AT_ONCE = 4096;

async function update(datasetId: number, previous: Omit<Index, "asOf"> | undefined): Promise<Omit<Index, "asOf">> {
  const changed = await db().query<{ id: number; revision: number; kept: number }>(sql`
    SELECT id, revision, kept FROM "QuarantineBlock" WHERE "datasetId" = ${datasetId} AND revision > ${previous?.through ?? -1}`);
  if (previous && changed.length === 0) return previous;
  const byId = new Map(previous?.entries.map((entry) => [entry.id, entry]));
  for (const { id } of changed) byId.delete(id);
  for (const some of chunksOf(
    changed.filter(({ kept }) => kept > 0),
    READ_AT_ONCE,
  )) {
    const stored = await db().query<Omit<Entry, "kinds" | "offences"> & { summary: string }>(sql`
      SELECT b.id, b."runId", b.at, b.standing, b.added, b.sender, b.revision, w.summary
      FROM "QuarantineBlock" b CROSS JOIN "QuarantineWork" w WHERE b.id IN ${idList(some.map(({ id }) => id))} AND w.id = b.id`);
    for (const { summary, ...head } of stored) byId.set(head.id, { sieve: undefined, ...head, ...JSON.parse(summary) });
    if (changed.length > READ_AT_ONCE) await nextTurn();
  }
  return {
    entries: [...byId.values()].sort((a, b) => b.at - a.at || b.runId - a.runId || a.id - b.id),
    through: changed.reduce((newest, { revision }) => Math.max(newest, revision), previous?.through ?? -1),
  };
}

export async function readIndex(datasetId: number): Promise<Index> {
  const { data } = await readRevision();
  const index = await remember<Omit<Index, "asOf">>(`blocks ${datasetId}`, data, (previous) =>
    update(datasetId, previous),
  );
  return { ...index, asOf: data };
}

async function sift(entries: Entry[], marks: number[]): Promise<Entry[]> {
  if (marks.length === 0) return entries;
  for (const some of chunksOf(
    entries.filter(({ sieve }) => !sieve),
    READ_AT_ONCE,
  )) {
    const stored = await db().query<{ id: number; sieve: string }>(sql`
      SELECT id, sieve FROM "QuarantineWork" WHERE id IN ${idList(some.map(({ id }) => id))}`);
    const sieves = new Map(stored.map(({ id, sieve }) => [id, Buffer.from(sieve, "base64")]));
    for (const entry of some) entry.sieve = sieves.get(entry.id);
    await nextTurn();
  }
  return entries.filter(({ sieve }) => sieve && marks.every((mark) => mayHold(sieve, mark)));
}

export interface Search {
  matcher: Matcher;
  /** Every block that has a matching row, and a few that do not. */
  entries: Entry[];
  asOf: number;
}

export async function searchBlocks(
  datasetId: number,
  filter: RowFilter,
  when: { now?: number; asOf?: number } = {},
): Promise<Search> {
  const index = await readIndex(datasetId);
  const runs =
    filter.run === undefined
      ? undefined
      : await db().prisma.run.findMany({ where: { datasetId, key: filter.run }, select: { id: true } });
  const scope = {
    now: when.now ?? Date.now(),
    asOf: when.asOf ?? index.asOf,
    runIds: runs && new Set(runs.map(({ id }) => id)),
  };
  const matcher = new Matcher(filter, scope);
  const possible = index.entries.filter((entry) => matcher.atMost(entry) > 0 && matcher.exactly(entry) !== 0);
  return { matcher, entries: await sift(possible, matcher.marks), asOf: index.asOf };
}

export function rowsIn({ kinds }: Summarised): number {
  return sumBy(kinds, ({ rows }) => rows);
}

/** Groups of blocks that are each a transaction's worth. A reader that may stop early starts with fewer rows. */
export function* slicesOf(entries: Entry[], firstRows = ROWS_AT_ONCE): Iterable<Entry[]> {
  let [slice, rows, limit]: [Entry[], number, number] = [[], 0, firstRows];
  for (const entry of entries) {
    slice.push(entry);
    rows += rowsIn(entry);
    if (rows < limit && slice.length < READ_AT_ONCE) continue;
    yield slice;
    [slice, rows, limit] = [[], 0, Math.min(2 * rows, ROWS_AT_ONCE)];
  }
  if (slice.length > 0) yield slice;
}

/** The matching rows, a slice at a time. Other requests are served in between. */
export async function* matchingRows(
  { matcher, entries }: Omit<Search, "asOf">,
  firstRows?: number,
): AsyncIterable<Row[]> {
  for (const slice of slicesOf(entries, firstRows)) {
    const blocks = await loadBlocks(
      db(),
      slice.map(({ id }) => id),
    );
    yield blocks.flatMap((block) => matcher.rowsOf(block));
    await nextTurn();
  }
}

/** Null if that means reading more than `budget` blocks. */
export async function countMatches({ matcher, entries }: Search, budget: number): Promise<number | null> {
  let rows = 0;
  const untold = entries.filter((entry) => {
    const exactly = matcher.exactly(entry);
    rows += exactly ?? 0;
    return exactly === undefined;
  });
  if (untold.length > budget) return null;
  for await (const found of matchingRows({ matcher, entries: untold })) rows += found.length;
  return rows;
}
