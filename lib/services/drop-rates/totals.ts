import { setImmediate as nextTurn } from "node:timers/promises";
import { chunksOf, groupBy } from "@/lib/model/collections";
import { DEFAULT_DROP_LIMIT } from "@/lib/model/health/checks";
import { NONE } from "@/lib/model/listing";
import type { DayRange } from "@/lib/model/ranges";
import { DAY } from "@/lib/model/time";
import type { RankedDrops } from "@/lib/model/views/drop-rates";
import { db } from "@/lib/platform/store/current";
import { sql } from "@/lib/platform/store/statement";
import type { Catalog, Entry } from "@/lib/services/datasets/catalog";
import { remember } from "@/lib/services/revision";
import { type Counts, countedIn, daysOfDatasets, daysOfOwners, SUMS, sumDrops, withRate } from "./days";

/** A first reading of a long range is cut into pieces, so that other requests are served in between. */
const DAYS_PER_STATEMENT = 50_000;

export interface DatasetTotal {
  id: number;
  item: RankedDrops;
}

/** What was read for a dataset, and as of which of its revisions. */
type Kept = Map<number, { revision: number; total?: DatasetTotal }>;

function viewTotal({ id, name, owner, dropLimit, health }: Entry, counts: Counts): DatasetTotal {
  const limit = dropLimit ?? DEFAULT_DROP_LIMIT;
  return { id, item: { name, owner, limit, retired: health === "retired", ...withRate(counts) } };
}

async function updateTotals({ byId }: Catalog, range: DayRange, previous: Kept | undefined): Promise<Kept> {
  const kept: Kept = new Map();
  const changed: Entry[] = [];
  for (const entry of byId.values()) {
    if (entry.lastRunAt === null || entry.lastRunAt < range.first * DAY) continue;
    const before = previous?.get(entry.id);
    if (before?.revision === entry.revision) kept.set(entry.id, before);
    else changed.push(entry);
  }
  for (const chunk of chunksOf(changed, Math.ceil(DAYS_PER_STATEMENT / (range.last - range.first + 1)))) {
    if (chunk[0] !== changed[0]) await nextTurn();
    const rows = await db().query<Counts & { id: number }>(sql`
      SELECT s.id, ${SUMS} ${daysOfDatasets(chunk.map(({ id }) => id))} AND ${countedIn(range)} GROUP BY s.id`);
    const countsOf = new Map(rows.map((row) => [row.id, row]));
    for (const entry of chunk) {
      const counts = countsOf.get(entry.id);
      kept.set(entry.id, { revision: entry.revision, total: counts && viewTotal(entry, counts) });
    }
  }
  return kept;
}

/** Each dataset's counts over a range. After a write only the datasets that changed are read again. */
export async function readDatasetTotals(catalog: Catalog, range: DayRange): Promise<DatasetTotal[]> {
  const key = `dataset drops ${catalog.environment} ${range.first} ${range.last}`;
  const kept = await remember<Kept>(key, catalog.revision.data, (previous) => updateTotals(catalog, range, previous));
  return Array.from(kept.values(), ({ total }) => total).filter((total) => total !== undefined);
}

export interface OwnerTotal {
  /** Owners match without regard to case, but the rollup keeps each spelling apart. */
  spellings: string[];
  item: RankedDrops;
}

export function readOwnerTotals({ environment, revision }: Catalog, range: DayRange): Promise<OwnerTotal[]> {
  return remember(`owner drops ${environment} ${range.first} ${range.last}`, revision.data, async () => {
    const rows = await db().query<Counts & { owner: string }>(sql`
      SELECT d.owner, ${SUMS} ${daysOfOwners(environment)} AND ${countedIn(range)} GROUP BY d.owner`);
    return Array.from(groupBy(rows, ({ owner }) => owner.toLowerCase()).values(), (alike) => {
      const spellings = alike.map(({ owner }) => owner).sort();
      return { spellings, item: { name: spellings[0] || NONE, ...sumDrops(alike) } };
    });
  });
}
