// Rules about the table as a whole, and how many rows each scoped rule judges.
import { mayShowUnder, scopeOf, tableNamesOf, withinBounds } from "@/lib/engine/plan";
import { allOf, enclose, quoteName, quoteText } from "@/lib/engine/sql";
import { judgeFreshness, judgeMeasure } from "@/lib/engine/verdicts";
import type { Rule, RuleOf } from "@/lib/model/contract/rules";
import type { Contract } from "@/lib/model/contract/schema";
import { SluiceError } from "@/lib/model/errors";
import { TIMESTAMP } from "./dialect";
import { RAW, ROW } from "./read/table";
import { together } from "./together";
import type { Rows, View, Workspace } from "./workspace";

export async function countScopes(
  workspace: Workspace,
  rules: Rule[],
  rows: Rows,
  into: Map<Rule, number>,
): Promise<void> {
  const scoped = rules.filter(({ where }) => where !== undefined);
  await together(workspace, scoped, rows, async (some, view) => {
    const counts = some.map((rule, index) => `count(*) FILTER (WHERE ${scopeOf(rule)}) AS "${index}"`);
    const found = await workspace.session.row<Record<number, number>>(
      `SELECT ${counts.join(", ")} FROM ${view.relation}`,
    );
    for (const [index, rule] of some.entries()) into.set(rule, found[index] ?? 0);
  });
}

function withTableNames(contract: Contract, { relation }: View): string {
  const tables = tableNamesOf(contract).map(
    (name) => `${quoteName(name)} AS NOT MATERIALIZED (SELECT * EXCLUDE (${ROW}, ${RAW}) FROM ${relation})`,
  );
  return `WITH ${tables.join(", ")}`;
}

interface Measured {
  rows: number;
  within: boolean | null;
  value: string | null;
}

export async function judgeMeasures(
  workspace: Workspace,
  rules: RuleOf<"measure">[],
  contract: Contract,
): Promise<void> {
  const mayShow = mayShowUnder(contract, workspace.table.columns);
  for (const where of new Set(rules.map((rule) => rule.where))) {
    const sameScope = rules.filter((rule) => rule.where === where);
    await together(workspace, sameScope, "remaining", async (some, view) => {
      const values = some.map(({ measure }, index) => `${enclose(measure)} AS m${index}`);
      const judged = some.map((rule, index) => {
        const within = allOf([`NOT isnan(m${index}::DOUBLE)`, withinBounds(`m${index}`, rule)]);
        return `{rows: n::DOUBLE, within: ${within}, value: m${index}::VARCHAR}`;
      });
      const { found } = await workspace.session.row<{ found: Measured[] }>(`
        ${withTableNames(contract, view)} SELECT [${judged.join(", ")}] AS found
        FROM (SELECT count(*) AS n, ${values.join(", ")} FROM ${view.relation} WHERE ${scopeOf({ where })})`);
      for (const [index, rule] of some.entries()) {
        const { rows, within, value } = found[index] as Measured;
        workspace.findings.set(
          rule,
          judgeMeasure(rule, rows, within, mayShow.aggregate(rule.measure) ? (value ?? undefined) : undefined),
        );
      }
    });
  }
}

export async function judgeNewestRow(workspace: Workspace, rule: RuleOf<"freshness">, now: number): Promise<void> {
  await together(workspace, [rule], "remaining", async (_, view) => {
    const isEmpty = workspace.guesses.typed.get(rule.column)?.value === "NULL";
    if (!/date|timestamp/.test(view.columnOf(rule.column).family) && !isEmpty) {
      throw new SluiceError("invalid", `${rule.column} does not hold times. Declare its type as timestamp or date.`);
    }
    const column = quoteName(rule.column);
    const horizon = quoteText(new Date(now + rule.within).toISOString());
    const inMs = (time: string): string => `epoch_ms(CAST(${time} AS ${TIMESTAMP}))`;
    const newest = async (filter: string): Promise<number | null> =>
      (
        await workspace.session.row<{ at: number | null }>(
          `SELECT ${inMs(`max(${column})`)} AS "at" FROM ${view.relation} WHERE ${filter}`,
        )
      ).at;
    const furthest = await newest("true");
    const believable =
      furthest !== null && furthest > now + rule.within
        ? await newest(`CAST(${column} AS ${TIMESTAMP}) <= ${horizon}`)
        : furthest;
    workspace.findings.set(rule, judgeFreshness(rule, believable, furthest, now));
  });
}

export async function countFailingRows(
  workspace: Workspace,
  rule: RuleOf<"query">,
  contract: Contract,
  into: Map<Rule, number>,
): Promise<void> {
  await together(workspace, [rule], "remaining", async (_, view) => {
    const { failed } = await workspace.session.row<{ failed: number }>(
      `${withTableNames(contract, view)} SELECT count(*) AS failed FROM ${enclose(rule.query)}`,
    );
    into.set(rule, failed);
  });
}
