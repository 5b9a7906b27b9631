// Settles the rules that cannot run, before any does.
import { authoredSql, namesOrderedBy, tableNamesOf } from "@/lib/engine/plan";
import { screenColumns } from "@/lib/engine/screen";
import type { Rule } from "@/lib/model/contract/rules";
import type { Contract } from "@/lib/model/contract/schema";
import { vetPieces } from "./confine";
import { columnIn } from "./read/table";
import { theirSqlOf } from "./reconcile/sides";
import { endInError, type Workspace } from "./workspace";

function screenOrder(workspace: Workspace, rule: Rule): void {
  const { table, guesses } = workspace;
  const unclear = namesOrderedBy(rule).find((name) => guesses.unclear.has(columnIn(table, name)?.name ?? ""));
  if (!unclear) return;
  const message = `The values of ${unclear} are not all numbers or dates in one clear spelling, so they cannot be compared. Declare its type.`;
  endInError(workspace, rule, message);
}

/** A warehouse's own SQL is vetted where it is sent. */
function sqlOf(rule: Rule): string[] {
  const against = rule.test === "reconcile" ? rule.reconciliation.against : undefined;
  return [...authoredSql(rule), ...(against?.path ? theirSqlOf(against) : [])];
}

export async function screenRules(workspace: Workspace, contract: Contract): Promise<void> {
  const { session, rules } = workspace;
  for (const rule of rules) {
    screenOrder(workspace, rule);
    const finding = screenColumns(workspace.table, rule, contract);
    if (finding) workspace.findings.set(rule, finding);
  }
  const pieces = rules.flatMap((rule) =>
    sqlOf(rule).map((sql) => ({ rule, sql, isExpression: rule.test !== "query" })),
  );
  const faults = await vetPieces(session, pieces, tableNamesOf(contract));
  for (const [index, { rule }] of pieces.entries()) if (faults[index]) endInError(workspace, rule, faults[index]);
}
