// When only counts are wanted, a text file's rows are marked with the shorthands that they break while it is parsed,
// and the columns that nothing else reads are never stored.
import { authoredSql, breaksRule, columnsNamedBy, namesComputedWith, type PlannedColumn } from "@/lib/engine/plan";
import { anyOf } from "@/lib/engine/sql";
import { chunksOf } from "@/lib/model/collections";
import type { Rule, RuleOf } from "@/lib/model/contract/rules";
import { DUCKDB } from "./dialect";
import { columnIn, type Marking, OWN, type TableColumn } from "./read/table";

/** Few rows break any rule of so small a group, so few lists are made. */
const GROUP = 16;
/** While rows are stored, a list is searched item by item. */
const MOST_ALLOWED = 16;

/** For `SELECT list FROM (SELECT flags ...)`: each row's list of the positions of its broken rules, with some NULLs. */
export function listBroken(tests: { position: number; isBroken: string }[]): { flags: string[]; list: string } {
  const named = tests.map((test) => ({ ...test, flag: `${OWN}breaks_${test.position}` }));
  const lists = chunksOf(named, GROUP).map((group) => {
    const positions = group.map(({ flag, position }) => `CASE WHEN ${flag} THEN ${position} END`);
    return `CASE WHEN ${anyOf(group.map(({ flag }) => flag))} THEN [${positions.join(", ")}] END`;
  });
  return {
    flags: named.map(({ isBroken, flag }) => `${isBroken} AS ${flag}`),
    list: lists.length === 1 ? (lists[0] as string) : `list_concat(${lists.join(", ")})`,
  };
}

/** A rule that has no SQL of its author's to vet, and needs no guess at its column's type. */
export function isMarkable(rule: Rule, columns: TableColumn[]): rule is RuleOf<"values"> {
  if (rule.test !== "values" || rule.where !== undefined || (rule.allowed?.length ?? 0) > MOST_ALLOWED) return false;
  const column = columnIn({ columns }, rule.column);
  return column !== undefined && (column.family !== "text" || namesComputedWith(rule).length === 0);
}

export function markingFor(rules: Rule[]): Marking | undefined {
  // These can read a column without naming it.
  if (rules.some(({ test }) => test === "query" || test === "measure" || test === "reconcile")) return undefined;
  return (columns) => {
    const columnOf = (name: string): PlannedColumn => columnIn({ columns }, name) as TableColumn;
    const tests = rules.flatMap((rule, position) =>
      isMarkable(rule, columns) ? { position, isBroken: breaksRule(rule, columnOf, DUCKDB) } : [],
    );
    const later = rules.filter((rule) => rule.test !== "type" && !isMarkable(rule, columns));
    const named = new Set(later.flatMap(columnsNamedBy).map((name) => name.toLowerCase()));
    const sql = later.flatMap(authoredSql).join("\n").toLowerCase().replaceAll('""', '"');
    return {
      ...(tests.length > 0 ? listBroken(tests) : { flags: [], list: "NULL::INTEGER[]" }),
      isRead: (name) => named.has(name.toLowerCase()) || sql.includes(name.toLowerCase()),
    };
  };
}
