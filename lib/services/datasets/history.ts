import type { Actor } from "@/lib/model/actor";
import { compareText, entryOf, sumBy } from "@/lib/model/collections";
import type { Day } from "@/lib/model/health/replay";
import { dropRate } from "@/lib/model/ledger";
import { EARLIER_DAYS, findRise, type Rule } from "@/lib/model/rise";
import { isoDay } from "@/lib/model/time";
import type { DatasetHistory, HistoryQuery, Totals } from "@/lib/model/views/dataset";
import { resolveRange, viewRange } from "@/lib/model/views/range";
import { db } from "@/lib/platform/store/current";
import { sql } from "@/lib/platform/store/statement";
import { parseDay, type StoredDay } from "@/lib/services/health/rollups";
import { loadDataset } from "./load";

function totalsOf(days: Day[]): Totals {
  const sums = { runs: 0, stopped: 0, received: 0, dropped: 0, quarantined: 0 };
  for (const day of days) for (const name of Object.keys(sums) as (keyof typeof sums)[]) sums[name] += day[name];
  return { ...sums, accepted: sums.received - sums.dropped - sums.quarantined, dropRate: dropRate(sums) };
}

function failuresOf(days: Day[], rules: Rule[]): DatasetHistory["expectations"] {
  const byRule = new Map<number, { day: string; failed: number }[]>();
  for (const each of days) {
    const day = isoDay(each.day);
    for (const [id, failed] of Object.entries(each.failures))
      entryOf(byRule, Number(id), () => []).push({ day, failed });
  }
  return rules
    .flatMap(({ id, name, action }) => {
      const days = byRule.get(id);
      return days ? { name, action, failed: sumBy(days, ({ failed }) => failed), days } : [];
    })
    .sort((a, b) => b.failed - a.failed || compareText(a.name, b.name));
}

/** A dataset's rows and broken expectations, day by day. */
export async function readHistory(actor: Actor, query: HistoryQuery): Promise<DatasetHistory> {
  const { id } = await loadDataset(db(), actor, "viewer", query);
  const range = resolveRange(query);
  const own = sql`SELECT * FROM "DatasetDay" WHERE "datasetId" = ${id}`;
  const within = await db().query<StoredDay>(sql`${own} AND day BETWEEN ${range.first} AND ${range.last} ORDER BY day`);
  // What is usual does not depend on the range that is looked at.
  const before = await db().query<StoredDay>(sql`
    ${own} AND day < ${range.first} AND received > 0 ORDER BY day DESC LIMIT ${EARLIER_DAYS}`);
  const rules = await db().query<Rule>(
    sql`SELECT id, name, action FROM "Check" WHERE "datasetId" = ${id} ORDER BY name`,
  );

  const days = within.map(parseDay);
  const counted = [...before.reverse().map(parseDay), ...days.filter(({ received }) => received > 0)];
  const rise = findRise(
    counted.map((day) => ({ ...day, removed: day.dropped + day.quarantined })),
    rules,
    range.first,
  );
  return {
    range: viewRange(query, range),
    totals: totalsOf(days),
    days: days.map((day) => ({ day: isoDay(day.day), health: day.health, ...totalsOf([day]) })),
    expectations: failuresOf(days, rules),
    rise: rise && { ...rise, day: isoDay(rise.day), since: isoDay(rise.since) },
  };
}
