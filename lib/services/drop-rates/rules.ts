import { groupBy, sumBy } from "@/lib/model/collections";
import type { CheckState } from "@/lib/model/health/checks";
import { share } from "@/lib/model/ledger";
import type { DayRange } from "@/lib/model/ranges";
import { dayOf, isoDay } from "@/lib/model/time";
import type { RankedRule, RuleRanking } from "@/lib/model/views/drop-rates";
import { db } from "@/lib/platform/store/current";
import { sql } from "@/lib/platform/store/statement";
import { readChecks } from "@/lib/services/health/changes";
import { type ReasonDays, readReasonDays } from "@/lib/services/quarantine/tables/reasons-by-day";
import { ruleOf } from "@/lib/services/quarantine/tables/recount";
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

type Rule = Pick<RankedRule, "name" | "dataset" | "action">;

function tallyRule(rule: Rule, all: FailureDay[], failedOn: (day: FailureDay) => number): BrokenRule {
  const days = all.map((day) => ({ day: day.day, received: day.received, failed: failedOn(day) }));
  const received = sumBy(days, (day) => day.received);
  const failed = sumBy(days, (day) => day.failed);
  return {
    item: { ...rule, received, failed, rate: share(failed, received) },
    series: () => ({
      ...rule,
      days: days.map((day) => ({ ...day, day: isoDay(day.day), rate: share(day.failed, day.received) })),
    }),
  };
}

/** A reason with a check's name is that check, whose own count already has the rows that it saw. */
function tallyRules(dataset: string, days: FailureDay[], checks: CheckState[], reasons: ReasonDays): BrokenRule[] {
  const unmatched = groupBy(reasons, ([name]) => ruleOf(name));
  const rowsOn = (alike: [string, Map<number, number>][], day: number): number =>
    sumBy(alike, ([, rows]) => rows.get(day) ?? 0);
  const ofChecks = checks.map(({ id, name, action, at }) => {
    const alike = (unmatched.size > 0 && unmatched.get(ruleOf(name))) || [];
    if (alike.length > 0) unmatched.delete(ruleOf(name));
    // A rule that is no longer evaluated has no rate, not 0%.
    const judged = days.filter(({ day }) => day <= dayOf(at ?? 0) || rowsOn(alike, day) > 0);
    return tallyRule({ name, dataset, action }, judged, ({ day, failures }) =>
      Math.max(failures[id] ?? 0, rowsOn(alike, day)),
    );
  });
  const ofReasons = Array.from(unmatched.values(), (alike) =>
    tallyRule({ name: alike[0]?.[0] ?? "", dataset, action: "quarantine" }, days, ({ day }) => rowsOn(alike, day)),
  );
  return [...ofChecks, ...ofReasons].filter(({ item }) => item.failed > 0);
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
  const reasonsOf = await readReasonDays(ids, range);
  return datasets.flatMap(({ id, name }) => {
    const days = (daysOf.get(id) ?? []).map(
      (row): FailureDay => ({ ...row, failures: JSON.parse(row.failures ?? "{}") }),
    );
    const checks = [...(checksOf.get(id)?.values() ?? [])].filter(
      ({ kind }) => kind !== "build" && kind !== "freshness",
    );
    return tallyRules(name, days, checks, reasonsOf.get(id) ?? new Map());
  });
}
