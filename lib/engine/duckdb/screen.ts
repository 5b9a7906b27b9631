// Settles the rules that cannot run, before any does.
import { authoredSql, columnsNamedBy, namesOrderedBy, tableNamesOf } from "@/lib/engine/plan";
import type { Rule } from "@/lib/model/contract/rules";
import type { Contract } from "@/lib/model/contract/schema";
import { vetPieces } from "./confine";
import { columnIn, noSuchColumn } from "./read/table";
import { endInError, type Workspace } from "./workspace";

/** A column that has vanished is a result of the rules that name it. */
function screenColumns(workspace: Workspace, rule: Rule, contract: Contract): void {
  const { table, findings } = workspace;
  const absent = columnsNamedBy(rule).find((name) => !columnIn(table, name));
  if (!absent) return;
  const message = noSuchColumn(table, absent);
  const isDeclared = table.schema.missing.includes(absent);
  const letsNullPass = rule.test === "type" || (rule.test === "values" && !rule.required);
  if (isDeclared && letsNullPass && contract.schema.missing !== "fail") {
    findings.set(rule, { status: "skipped", message });
  } else endInError(workspace, rule, message);
}

function screenOrder(workspace: Workspace, rule: Rule): void {
  const { table, guesses } = workspace;
  const unclear = namesOrderedBy(rule).find((name) => guesses.unclear.has(columnIn(table, name)?.name ?? ""));
  if (!unclear) return;
  const message = `The values of ${unclear} are not all numbers or dates in one clear spelling, so they cannot be compared. Declare its type.`;
  endInError(workspace, rule, message);
}

function sqlOf(rule: Rule): string[] {
  const { measures, by, where } = rule.test === "reconcile" ? rule.reconciliation.against : {};
  const theirs = [...Object.values({ ...measures }), ...Object.values({ ...by }), where ?? []].flat();
  return [...authoredSql(rule), ...theirs];
}

export async function screenRules(workspace: Workspace, contract: Contract): Promise<void> {
  const { session, rules } = workspace;
  for (const rule of rules) {
    screenOrder(workspace, rule);
    screenColumns(workspace, rule, contract);
  }
  const pieces = rules.flatMap((rule) =>
    sqlOf(rule).map((sql) => ({ rule, sql, isExpression: rule.test !== "query" })),
  );
  const faults = await vetPieces(session, pieces, tableNamesOf(contract));
  for (const [index, { rule }] of pieces.entries()) if (faults[index]) endInError(workspace, rule, faults[index]);
}
