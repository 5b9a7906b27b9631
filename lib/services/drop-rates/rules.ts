import { groupBy } from "@/lib/model/collections";
import type { CheckState } from "@/lib/model/health/checks";
import { share } from "@/lib/model/ledger";
import type { DayRange } from "@/lib/model/ranges";
import { dayOf, isoDay } from "@/lib/model/time";
import type { RankedRule, RuleRanking } from "@/lib/model/views/drop-rates";
import { db } from "@/lib/platform/store/current";
import { sql } from "@/lib/platform/store/statement";
import { readChecks } from "@/lib/services/health/changes";
import { countedIn, daysOfDatasets } from "./days";

interface FailureDay {
  day: number;
  received: number;
  failures: Record<number, number>;
}

export interface BrokenRule {
  item: RankedRule;
  series(): RuleRanking["series"][number];
}

function tallyRule(check: CheckState, dataset: string, all: FailureDay[]): BrokenRule {
  // A rule that is no longer evaluated has no rate, not 0%.
  const days = all.filter(({ day }) => day <= dayOf(check.at ?? 0));
  const rule = { name: check.name, dataset, action: check.action };
  const received = days.reduce((sum, day) => sum + day.received, 0);
  const failed = days.reduce((sum, day) => sum + (day.failures[check.id] ?? 0), 0);
  return {
    item: { ...rule, received, failed, rate: share(failed, received) },
    series: () => ({
      ...rule,
      days: days.map(({ day, received, failures }) => {
        const failed = failures[check.id] ?? 0;
        return { day: isoDay(day), received, failed, rate: share(failed, received) };
      }),
    }),
  };
}

/** The expectations that rows of these datasets broke, each by itself: one row can break several. */
export async function readBrokenRules(
  datasets: { id: number; name: string }[],
  range: DayRange,
): Promise<BrokenRule[]> {
  const ids = datasets.map(({ id }) => id);
  const rows = await db().query<{ id: number; day: number; received: number; failures: string | null }>(sql`
    SELECT s.id, d.day, d.received, d.failures ${daysOfDatasets(ids)} AND ${countedIn(range)} AND d.received > 0
    ORDER BY d.day`);
  const daysOf = groupBy(rows, ({ id }) => id);
  const checksOf = await readChecks(db(), ids);
  return datasets.flatMap(({ id, name }) => {
    const days = (daysOf.get(id) ?? []).map(
      (row): FailureDay => ({ ...row, failures: JSON.parse(row.failures ?? "{}") }),
    );
    return [...(checksOf.get(id)?.values() ?? [])]
      .filter(({ kind }) => kind !== "build" && kind !== "freshness")
      .map((check) => tallyRule(check, name, days))
      .filter(({ item }) => item.failed > 0);
  });
}
