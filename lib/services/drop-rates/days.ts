// Drop counts by day, from the rollups.
import { sumBy } from "@/lib/model/collections";
import { share } from "@/lib/model/ledger";
import type { DayRange } from "@/lib/model/ranges";
import { isoDay } from "@/lib/model/time";
import type { DropDay, Drops, DropTrend } from "@/lib/model/views/drop-rates";
import { db } from "@/lib/platform/store/current";
import { selectRows, textList } from "@/lib/platform/store/dialect";
import { literal, NOTHING, type Statement, sql } from "@/lib/platform/store/statement";
import type { Catalog } from "@/lib/services/datasets/catalog";
import { remember } from "@/lib/services/revision";

export type Counts = Omit<Drops, "rate">;

/** These three read a rollup named `d`. */
export const SUMS = literal(
  "sum(d.received) AS received, sum(d.dropped + d.quarantined) AS removed, sum(d.stopped) AS stopped",
);
const HAS_COUNTS = literal("(d.received > 0 OR d.stopped > 0)");
export function countedIn({ first, last }: DayRange): Statement {
  return sql`d.day BETWEEN ${first} AND ${last} AND ${HAS_COUNTS}`;
}

/** DatasetDay's only index starts with the dataset, and CROSS JOIN keeps SQLite from scanning it the other way. */
export function daysOfDatasets(ids: number[]): Statement {
  const wanted = selectRows(
    { id: "int" },
    ids.map((id) => ({ id })),
  );
  return sql`FROM (${wanted}) AS s CROSS JOIN "DatasetDay" d WHERE d."datasetId" = s.id`;
}

/** Of every owner, unless some are named. */
export function daysOfOwners(environment: string, owners?: string[]): Statement {
  const only = owners ? sql`AND d.owner IN ${textList(owners)}` : NOTHING;
  return sql`FROM "OwnerDay" d WHERE d.environment = ${environment} ${only}`;
}

export function withRate({ received, removed, stopped }: Counts): Drops {
  return { received, removed, rate: share(removed, received), stopped };
}

/** Counts are summed first: an average of rates would let a tiny load outweigh a large one. */
export function sumDrops(parts: Counts[]): Drops {
  const sum = (name: keyof Counts): number => sumBy(parts, (part) => part[name]);
  return withRate({ received: sum("received"), removed: sum("removed"), stopped: sum("stopped") });
}

export async function readDropDays(source: Statement, range: DayRange): Promise<DropDay[]> {
  const rows = await db().query<Counts & { day: number }>(sql`
    SELECT d.day, ${SUMS} ${source} AND ${countedIn(range)} GROUP BY d.day ORDER BY d.day`);
  return rows.map((row) => ({ day: isoDay(row.day), ...withRate(row) }));
}

export async function readNewestDay(source: Statement): Promise<string | null> {
  const [row] = await db().query<{ day: number }>(sql`
    SELECT d.day ${source} AND ${HAS_COUNTS} ORDER BY d.day DESC LIMIT 1`);
  return row ? isoDay(row.day) : null;
}

export function readDropTrend({ environment, revision }: Catalog, range: DayRange): Promise<DropTrend> {
  return remember(`drop trend ${environment} ${range.first} ${range.last}`, revision.data, async () => {
    const days = await readDropDays(daysOfOwners(environment), range);
    return { ...sumDrops(days), days };
  });
}
