// Marks each row with the rules that it breaks. Counts, the quarantined rows and the accepted ones are all read from this.
import type { RowRule } from "@/lib/engine/duckdb/classify";
import { OWN } from "@/lib/engine/duckdb/read/table";
import { breaksRule, scopeOf } from "@/lib/engine/plan";
import { allOf, anyOf } from "@/lib/engine/sql";
import type { Rule, RuleOf } from "@/lib/model/contract/rules";
import { columnOf, type Pushdown } from "./pushdown";

export interface Flagged {
  relation: string;
  /** TRUE for a row that breaks the rule, and FALSE or NULL for the others. */
  flagOf(rule: Rule): string;
  /** Never NULL. */
  breaksAny(rules: Rule[]): string;
}

export function removes({ action }: Rule): boolean {
  return action === "drop" || action === "quarantine";
}

/** The rows that a rule about several columns judges: a NULL among them is left to `required`. */
export function isKeyed(pushdown: Pushdown, rule: RuleOf<"unique" | "references">): string {
  return allOf([scopeOf(rule), ...rule.columns.map((name) => `${columnOf(pushdown, name).sql} IS NOT NULL`)]);
}

function withLookups({ lookups, rules: all }: Pushdown, from: string, rules: RowRule[]): string {
  const joined = rules.flatMap((rule) => {
    const lookup = lookups.get(rule);
    return lookup ? { ...lookup, name: `${OWN}found_${all.indexOf(rule)}` } : [];
  });
  if (joined.length === 0) return from;
  // Under names of our own, so that no key is taken for one of the table's columns.
  const joins = joined.map(({ relation, keys, name }) => {
    const theirs = keys.map((_, index) => `k${index} AS ${name}_${index}`);
    const same = keys.map((key, index) => `${key} = ${name}_${index}`);
    return `LEFT JOIN (SELECT ${theirs.join(", ")} FROM ${relation} theirs) ${name} ON ${allOf(same)}`;
  });
  return `(SELECT * FROM ${from} ours ${joins.join(" ")})`;
}

function breaksByItself(pushdown: Pushdown, rule: RowRule): string {
  if (rule.test === "type") return columnOf(pushdown, rule.column).mistyped ?? "false";
  if (rule.test === "values" || rule.test === "condition")
    return breaksRule(rule, (name) => columnOf(pushdown, name), pushdown.table.dialect);
  const lookup = pushdown.lookups.get(rule);
  const found = `${OWN}found_${pushdown.rules.indexOf(rule)}_0`;
  return lookup
    ? `(${isKeyed(pushdown, rule)} AND ${found} IS ${lookup.breaksWhen === "found" ? "NOT " : ""}NULL)`
    : "false";
}

/**
 * A table's rows have no order, so the one that keeps a key is the first by its values, among those that nothing else
 * removes. Every statement then chooses the same one. Of exact copies it is the one that the `earlier` flags spared, or
 * two rules could each remove the copy that the other keeps.
 */
function isSurplus(pushdown: Pushdown, rule: RuleOf<"unique">, isRemoved: string, earlier: string[]): string {
  const { columns, dialect } = pushdown.table;
  const keys = rule.columns.map((name) => columnOf(pushdown, name).sql);
  const values = columns.map(({ sql, raw, family }) => raw ?? (family === "other" ? dialect.orderable(sql) : sql));
  const isJudged = `coalesce(${isKeyed(pushdown, rule)}, false)`;
  const place = `row_number() OVER (PARTITION BY ${[...keys, isJudged].join(", ")} ORDER BY ${[isRemoved, ...values, ...earlier].join(", ")})`;
  return `(${isJudged} AND ${place} > 1)`;
}

/** `isRouting` is for flags that are read more than once, which must then be worked out once. */
export function flagRows(pushdown: Pushdown, from: string, rules: RowRule[], isRouting: boolean): Flagged {
  const { dialect } = pushdown.table;
  const own = (rule: Rule): string => `${OWN}flag_${pushdown.rules.indexOf(rule)}`;
  const repeating = rules.filter(
    (rule): rule is RuleOf<"unique"> => rule.test === "unique" && !pushdown.counted.has(rule),
  );
  const flagOf = (rule: Rule): string => (repeating.some((each) => each === rule) ? `${own(rule)}_surplus` : own(rule));
  const anyBy = (nameOf: (rule: Rule) => string, some: Rule[]): string => `coalesce(${anyOf(some.map(nameOf))}, false)`;

  const flags = rules.map((rule) => `${breaksByItself(pushdown, rule)} AS ${own(rule)}`);
  const select = `SELECT ${["*", ...flags].join(",\n  ")}\nFROM ${withLookups(pushdown, from, rules)} typed`;
  const alone = isRouting ? dialect.fenced(select) : `(${select})`;
  const isRemoved = anyBy(own, rules.filter(removes));
  const relation = repeating.reduce((rows, rule, index) => {
    const surplus = isSurplus(pushdown, rule, isRemoved, repeating.slice(0, index).map(flagOf));
    return `(SELECT *, (${own(rule)} OR ${surplus}) AS ${flagOf(rule)} FROM ${rows} flagged)`;
  }, alone);
  return { relation, flagOf, breaksAny: (some) => anyBy(flagOf, some) };
}

/** The rows that a load accepts, with the table's typed columns alone. */
export function remainingRows(pushdown: Pushdown, from: string, rules: RowRule[]): string {
  // A key that never repeats needs no flag, but every other rule that removes rows does.
  const removing = rules.filter(removes);
  const { relation, breaksAny } = flagRows(pushdown, from, removing, false);
  const { columns, dialect } = pushdown.table;
  const names = columns.flatMap(({ sql, raw }) => [sql, raw ?? []].flat());
  return dialect.fenced(`SELECT ${names.join(", ")} FROM ${relation} flagged WHERE NOT ${breaksAny(removing)}`);
}
