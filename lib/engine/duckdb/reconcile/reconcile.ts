import type { Reach } from "@/lib/engine/duckdb/read/other";
import { RAW } from "@/lib/engine/duckdb/read/table";
import { together } from "@/lib/engine/duckdb/together";
import type { Workspace } from "@/lib/engine/duckdb/workspace";
import { ONLY_DELIVERY } from "@/lib/engine/files/deliveries";
import { type MayShow, scopeOf } from "@/lib/engine/plan";
import { type Finding, judgeComparison } from "@/lib/engine/verdicts";
import type { RuleOf } from "@/lib/model/contract/rules";
import { compare } from "./compare";
import { storeExpected } from "./expected";
import type { Ours } from "./sides";
import { storeTotals } from "./totals";

export async function compareWithExpected(
  reach: Reach,
  rule: RuleOf<"reconcile">,
  ours: Ours,
  mayShow: MayShow,
): Promise<Finding> {
  const { loaded, delivery } = ours;
  const expected = await storeExpected(reach, rule.reconciliation, ours);
  const whole = delivery === undefined || delivery === ONLY_DELIVERY ? "all rows" : delivery;
  return judgeComparison(rule, await compare(reach.session, rule.reconciliation, { loaded, expected, whole, mayShow }));
}

/** Compares the rows received, since the ledger accounts for the rest. */
export async function reconcile(
  workspace: Workspace,
  rule: RuleOf<"reconcile">,
  delivery: string | undefined,
  mayShow: MayShow,
): Promise<void> {
  const { session, table, findings } = workspace;
  const { reconciliation } = rule;
  session.announce(`Reconciling ${rule.name}`);
  await together(workspace, [rule], "received", async (_, { relation }) => {
    const withMalformed = `(FROM ${relation} UNION ALL BY NAME SELECT NULL AS ${RAW} FROM ${table.malformed.relation})`;
    const loaded = await storeTotals(session, {
      from: table.malformed.lines > 0 ? withMalformed : relation,
      where: scopeOf(reconciliation),
      keys: Object.values(reconciliation.by),
      measures: Object.values(reconciliation.measures),
    });
    findings.set(
      rule,
      await compareWithExpected(workspace, rule, { loaded, columns: table.columns, delivery }, mayShow),
    );
  });
}
