// The rules of a contract on a table are in its engine's SQL, so they are judged there.
import { type GivenRow, judgeGivenRows } from "@/lib/engine/warehouse/check/given";
import type { Setting } from "@/lib/engine/warehouse/check/open";
import type { Warehouse } from "@/lib/engine/warehouse/warehouse";
import { entryOf } from "@/lib/model/collections";
import type { Rule, RuleOf } from "@/lib/model/contract/rules";
import type { TableSource } from "@/lib/model/contract/source";
import { isJudgedHere } from "./judge";
import type { Verdicts } from "./verdicts";

type Unique = RuleOf<"unique">;

/** Refuses those of the rows that would repeat one of the target's. */
export type RefuseRepeats = (rule: Unique, rows: GivenRow[]) => Promise<void>;

/** Broken by the rows that a `unique` rule's `where` leaves out. */
function scopeOf({ name, kind, action, where = "true" }: Unique): Rule {
  return { name: `${name} (its where)`, kind, action, test: "condition", condition: where };
}

/** Gives a function that judges the batch's pages, in order. */
export function sourceJudge(
  setting: Setting,
  warehouse: Warehouse,
  source: TableSource,
  all: Rule[],
  verdicts: Verdicts,
  refuseRepeats?: RefuseRepeats,
): (page: GivenRow[]) => Promise<void> {
  const rules = all.filter((rule) => !isJudgedHere(rule));
  const uniques = rules.filter((rule): rule is Unique => rule.test === "unique");
  const scopes = uniques.filter(({ where }) => where).map(scopeOf);
  const seen = new Map<Rule, Set<string>>();
  return async (page) => {
    // A value that did not fit its type is NULL here, which would break rules that the value does not.
    const rows = page.filter(({ id }) => !verdicts.reasonsOf(id).some((name) => name.endsWith("_type")));
    const broken = await judgeGivenRows(setting, warehouse, source, [...rules, ...scopes], rows);
    for (const [id, reasons] of broken)
      verdicts.refuse(
        id,
        reasons.filter((reason) => !scopes.some(({ name }) => name === reason)),
      );
    for (const rule of uniques) {
      const earlier = entryOf(seen, rule, () => new Set<string>());
      const firsts = rows.filter(({ id, values }) => {
        const cells = rule.columns.map((name) => values[name] ?? null);
        if (verdicts.withholds(id) || cells.includes(null) || broken.get(id)?.includes(scopeOf(rule).name))
          return false;
        if (earlier.size < earlier.add(JSON.stringify(cells)).size) return true;
        verdicts.refuse(id, [rule.name]);
        return false;
      });
      await refuseRepeats?.(rule, firsts);
    }
  };
}
