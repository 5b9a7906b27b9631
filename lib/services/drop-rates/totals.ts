import { compareText, entryOf, groupBy, known } from "@/lib/model/collections";
import { DEFAULT_DROP_LIMIT } from "@/lib/model/health/checks";
import { NONE } from "@/lib/model/listing";
import type { DayRange } from "@/lib/model/ranges";
import { type Compare, resorted } from "@/lib/model/sorted";
import { DAY } from "@/lib/model/time";
import type { DropRateQuery, RankedDrops } from "@/lib/model/views/drop-rates";
import { inTurns } from "@/lib/platform/pace";
import { readRows } from "@/lib/platform/store/bulk";
import { db } from "@/lib/platform/store/current";
import { sql } from "@/lib/platform/store/statement";
import type { Catalog, Entry } from "@/lib/services/datasets/catalog";
import { followCatalog } from "@/lib/services/datasets/follow";
import { remember } from "@/lib/services/revision";
import { type Counts, countedIn, daysOfDatasets, daysOfOwners, SUMS, sumDrops, withRate } from "./days";

/** A first reading of a long range is cut into pieces, so that other requests are served in between. */
const DAYS_PER_STATEMENT = 50_000;

export interface DatasetTotal {
  id: number;
  item: RankedDrops;
}

function viewTotal({ id, name, owner, dropLimit, health }: Entry, counts: Counts): DatasetTotal {
  const limit = dropLimit ?? DEFAULT_DROP_LIMIT;
  return { id, item: { name, owner, limit, retired: health === "retired", ...withRate(counts) } };
}

async function readTotals(entries: Entry[], range: DayRange): Promise<DatasetTotal[]> {
  const byId = new Map(entries.map((entry) => [entry.id, entry]));
  const rows = await readRows<Counts & { id: number }>(
    db(),
    ["id", "received", "removed", "stopped"],
    sql`FROM (SELECT s.id, ${SUMS} ${daysOfDatasets([...byId.keys()])} AND ${countedIn(range)} GROUP BY s.id) AS sums`,
  );
  return rows.map((counts) => viewTotal(known(byId, counts.id), counts));
}

export type Sort = NonNullable<DropRateQuery["sort"]>;

export function mostFirst(sort: Sort): Compare<{ item: RankedDrops }> {
  return ({ item: a }, { item: b }) =>
    (b[sort] ?? -1) - (a[sort] ?? -1) || b.removed - a.removed || compareText(a.name, b.name);
}

interface Totals {
  byId: Map<number, DatasetTotal>;
  /** In the orders that have been asked for. */
  rankings: Map<Sort, readonly DatasetTotal[]>;
}

/** Each dataset's counts over a range. */
export async function rankDatasets(catalog: Catalog, range: DayRange, sort: Sort): Promise<readonly DatasetTotal[]> {
  const { byId, rankings } = await followCatalog<Totals>(catalog, {
    key: `dataset drops ${range.first} ${range.last}`,
    begin: () => ({ byId: new Map(), rankings: new Map() }),
    async update(totals, turnover) {
      const ran = turnover.come.filter(({ lastRunAt }) => lastRunAt !== null && lastRunAt >= range.first * DAY);
      const atOnce = Math.ceil(DAYS_PER_STATEMENT / (range.last - range.first + 1));
      const come = await inTurns(ran, atOnce, (entries) => readTotals(entries, range));
      const gone = turnover.gone.flatMap(({ id }) => totals.byId.get(id) ?? []);
      for (const { id } of gone) totals.byId.delete(id);
      for (const total of come) totals.byId.set(total.id, total);
      for (const [by, ranked] of totals.rankings)
        totals.rankings.set(by, resorted(ranked, { gone, come }, mostFirst(by)));
      return totals;
    },
  });
  return entryOf(rankings, sort, () => [...byId.values()].sort(mostFirst(sort)));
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
