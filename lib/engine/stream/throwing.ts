// A file whose condition throws is stopped and checked again. A window is judged only once, so one message must not
// let the others past the rule.
import type { Workspace } from "@/lib/engine/duckdb/workspace";
import { enclose } from "@/lib/engine/sql";
import { known } from "@/lib/model/collections";
import type { Rule } from "@/lib/model/contract/rules";
import type { Ledger } from "@/lib/model/ledger";

type Evaluated = { workspace: Workspace; ledger: Ledger };

/** A message on which its SQL throws is in its scope, and does not pass it. */
function guarded(rule: Rule): Rule {
  const where = rule.where && `coalesce(TRY(coalesce(${enclose(rule.where)}, false)), true)`;
  return rule.test === "condition"
    ? { ...rule, where, condition: `TRY(${enclose(rule.condition)})` }
    : { ...rule, where };
}

/** A rule that throws is still in error, and has its counts too. */
export async function evaluateAroundFaults(
  rules: Rule[],
  evaluate: (rules: Rule[]) => Promise<Evaluated>,
): Promise<Evaluated> {
  const first = await evaluate(rules);
  const hasThrown = (rule: Rule): boolean =>
    first.workspace.findings.get(rule)?.status === "error" && (rule.test === "condition" || rule.where !== undefined);
  if (!rules.some(hasThrown)) return first;
  const tried = rules.map((rule) => (hasThrown(rule) ? guarded(rule) : rule));
  const second = await evaluate(tried);
  const { findings } = second.workspace;
  for (const [index, rule] of rules.entries()) {
    if (!hasThrown(rule)) continue;
    const { passed, failed } = known(findings, tried[index] as Rule);
    findings.set(rule, { ...known(first.workspace.findings, rule), passed, failed });
  }
  return second;
}
