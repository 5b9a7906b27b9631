// Finds which rows break which rules. Counts, routes and outputs all come from the one table that this fills.
import { breaksRule, scopeOf } from "@/lib/engine/plan";
import { allOf, quoteName } from "@/lib/engine/sql";
import type { Rule, RuleOf } from "@/lib/model/contract/rules";
import { DUCKDB } from "./dialect";
import { isMarkable, listBroken } from "./marks";
import { castText } from "./read/casts";
import { columnIn, MARKS, RAW, ROW } from "./read/table";
import { selectOrphans } from "./references";
import { together } from "./together";
import type { Rows, View, Workspace } from "./workspace";

export type RowRule = RuleOf<"type" | "values" | "condition" | "unique" | "references">;

export function isRowRule(rule: Rule): rule is RowRule {
  return ["type", "values", "condition", "unique", "references"].includes(rule.test);
}

function record({ session, breaks }: Workspace, select: string): Promise<number> {
  return session.run(`INSERT INTO ${breaks} ${select}`);
}

function recordListed(workspace: Workspace, rules: Rule[], list: string, from: string): Promise<number> {
  const positions = rules.map((rule) => workspace.rules.indexOf(rule));
  return record(
    workspace,
    `FROM (SELECT ${ROW}, unnest(${list}) AS rule FROM ${from}) SEMI JOIN unnest([${positions}]) AS wanted(rule) USING (rule)`,
  );
}

/** All in one scan. */
function classifyValues(workspace: Workspace, rules: RuleOf<"values" | "condition">[], view: View): Promise<number> {
  const { table, session } = workspace;
  const spelt = (text: string, decimal?: ","): string => castText(text, "double", { ...session.options, decimal });
  const asNumber = (text: string): string =>
    table.decimalComma ? `coalesce(${spelt(text, ",")}, ${spelt(text)})` : spelt(text);
  const { flags, list } = listBroken(
    rules.map((rule) => ({
      position: workspace.rules.indexOf(rule),
      isBroken: breaksRule(rule, view.columnOf, { ...DUCKDB, asNumber }),
    })),
  );
  return recordListed(workspace, rules, list, `(SELECT ${ROW}, ${flags.join(", ")} FROM ${view.relation})`);
}

async function classifyTypes(workspace: Workspace, rules: RuleOf<"type">[], view: View): Promise<void> {
  const ruleAt: (number | string)[] = [];
  for (const rule of rules) {
    const rawIndex = columnIn(workspace.table, rule.column)?.rawIndex;
    if (rawIndex) ruleAt[rawIndex - 1] = workspace.rules.indexOf(rule);
  }
  if (ruleAt.length === 0) return;
  await record(
    workspace,
    `SELECT ${ROW}, rule FROM (
      SELECT ${ROW}, unnest(${RAW}) AS text, unnest([${Array.from(ruleAt, (rule) => rule ?? "NULL").join(", ")}]) AS rule
      FROM ${view.relation} WHERE ${RAW} IS NOT NULL
    ) WHERE text IS NOT NULL AND rule IS NOT NULL`,
  );
}

/** The rows that a rule about several columns judges: a NULL among them is left to `required`. */
function keyedRows(rule: RuleOf<"unique" | "references">, view: View): { rows: string; keys: string[] } {
  const names = rule.columns.map(quoteName);
  const filter = allOf([scopeOf(rule), ...names.map((name) => `${name} IS NOT NULL`)]);
  const rows = `(SELECT ${ROW}, ${names.map((name, index) => `${name} AS k${index}`).join(", ")} FROM ${view.relation} WHERE ${filter})`;
  return { rows, keys: names.map((_, index) => `k${index}`) };
}

/**
 * A SELECT of a few keys among which are all that repeat. Sixty-four neighbouring integers share a group and have a
 * bit each, which is several times quicker than grouping by the key. Where no key occurs thrice, the bits that cancel
 * out are exactly the repeats.
 */
function selectRepeatedIntegers(rows: string): string {
  const bit = "1::UBIGINT << (k0 & 63)::UBIGINT";
  return `SELECT bucket * 64 + place AS suspect FROM (
      SELECT k0 >> 6 AS bucket, bit_or(${bit}) AS seen, seen & ~bit_xor(${bit}) AS even, count(*) - bit_count(seen) AS surplus
      FROM ${rows} GROUP BY 1 HAVING surplus > 0
    ), range(64) AS places(place) WHERE (CASE WHEN surplus = bit_count(even) THEN even ELSE seen END >> place::UBIGINT) & 1 = 1`;
}

/** Below this many rows, asking costs more than the wrong choice. */
const MANY_ROWS = 100_000;

/** Whether the first integers are too far apart for many to share a group. */
async function areScattered({ session, table }: Workspace, rows: string): Promise<boolean> {
  if (table.rows < MANY_ROWS) return false;
  const { span } = await session.row<{ span: number | null }>(
    `SELECT max(k0)::DOUBLE - min(k0)::DOUBLE AS span FROM (FROM ${rows} LIMIT 2048)`,
  );
  return (span ?? 0) > 64 * table.rows;
}

/** Repeats are rare, so a cheap pass finds the suspects, and only their rows are compared. */
async function selectSurplus(workspace: Workspace, rule: RuleOf<"unique">, view: View): Promise<string | undefined> {
  const { session } = workspace;
  const { rows, keys } = keyedRows(rule, view);
  const isInteger = keys.length === 1 && view.columnOf(rule.columns[0] ?? "").family === "integer";
  const isSerial = isInteger && !(await areScattered(workspace, rows));
  const mark = isSerial ? "k0" : `hash(${keys.join(", ")})`;
  const select = isSerial ? selectRepeatedIntegers(rows) : `SELECT ${mark} FROM ${rows} GROUP BY 1 HAVING count(*) > 1`;
  const suspects = session.newName("suspects");
  if ((await session.run(`CREATE TEMP TABLE ${suspects} AS ${select}`)) === 0) return undefined;
  return `SELECT ${ROW} FROM ${rows} WHERE ${mark} IN (FROM ${suspects}) QUALIFY row_number() OVER (PARTITION BY ${keys.join(", ")} ORDER BY ${ROW}) > 1`;
}

async function classifyUnique(
  workspace: Workspace,
  rule: RuleOf<"unique">,
  view: View,
  published: string | undefined,
): Promise<void> {
  const selects = [await selectSurplus(workspace, rule, view)];
  if (rule.isKey && published) {
    const { rows } = keyedRows(rule, view);
    const sameKey = allOf(rule.columns.map((name, index) => `ours.k${index} = theirs.${quoteName(name)}`));
    selects.push(`SELECT ${ROW} FROM ${rows} ours SEMI JOIN ${published} theirs ON ${sameKey}`);
  }
  const union = selects.flatMap((select) => (select ? `(${select})` : [])).join(" UNION ");
  if (union) await record(workspace, `SELECT ${ROW}, ${workspace.rules.indexOf(rule)} FROM (${union})`);
}

async function classifyReferences(workspace: Workspace, rule: RuleOf<"references">, view: View): Promise<void> {
  const storages = rule.columns.map((name) => columnIn(workspace.table, name)?.storage);
  const orphans = await selectOrphans(workspace, rule, keyedRows(rule, view).rows, storages);
  await record(workspace, `SELECT ours.${ROW}, ${workspace.rules.indexOf(rule)} ${orphans}`);
}

/** `published` is a relation of the target's other deliveries, whose keys are taken. */
export async function classify(
  workspace: Workspace,
  rules: RowRule[],
  rows: Rows,
  published: string | undefined,
): Promise<void> {
  workspace.session.announce("Checking rows");
  const types = rules.filter((rule) => rule.test === "type");
  await together(workspace, types, rows, (some, view) => classifyTypes(workspace, some, view));
  const { isMarked, columns } = workspace.table;
  const marked: Rule[] = rules.filter((rule) => isMarked && isMarkable(rule, columns));
  await together(workspace, marked, rows, (some, view) => recordListed(workspace, some, MARKS, view.relation));
  const values = rules
    .filter((rule) => rule.test === "values" || rule.test === "condition")
    .filter((rule) => !marked.includes(rule));
  await together(workspace, values, rows, (some, view) => classifyValues(workspace, some, view));
  for (const rule of rules) {
    if (rule.test !== "unique" && rule.test !== "references") continue;
    workspace.session.announce(`Checking ${rule.name}`);
    await together(workspace, [rule], rows, (_, view) =>
      rule.test === "unique"
        ? classifyUnique(workspace, rule, view, published)
        : classifyReferences(workspace, rule, view),
    );
  }
}
