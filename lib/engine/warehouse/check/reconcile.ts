// Only totals leave the warehouse. They meet the other side's in DuckDB.
import { vetPieces } from "@/lib/engine/duckdb/confine";
import { compareWithExpected } from "@/lib/engine/duckdb/reconcile/reconcile";
import { theirSqlOf } from "@/lib/engine/duckdb/reconcile/sides";
import { withSession } from "@/lib/engine/duckdb/session";
import { mayShowUnder, scopeOf } from "@/lib/engine/plan";
import type { RuleOf } from "@/lib/model/contract/rules";
import { isFile, isTable } from "@/lib/model/contract/source";
import { SluiceError } from "@/lib/model/errors";
import { type Pushdown, together } from "./pushdown";
import { stageTotals } from "./totals";

export function reconcileTable(pushdown: Pushdown, rule: RuleOf<"reconcile">, received: string): Promise<void> {
  const { warehouse, table, contract, scope, findings, local } = pushdown;
  const { reconciliation } = rule;
  local.onProgress?.(`Reconciling ${rule.name}`, undefined);
  return together(pushdown, [rule], () =>
    withSession(local, async (session) => {
      const { against } = reconciliation;
      const pieces = isFile(against) ? theirSqlOf(against).map((sql) => ({ sql, isExpression: true })) : [];
      const fault = (await vetPieces(session, pieces, [])).find(Boolean);
      if (fault) throw new SluiceError("invalid", fault);
      // A part of one table never agrees with the whole of another.
      const isWhole = !against.delivery && !against.where && isTable(against);
      const loaded = await stageTotals(session, warehouse, table, {
        from: isWhole ? table.rows() : received,
        where: scopeOf(reconciliation),
        keys: Object.values(reconciliation.by),
        measures: Object.values(reconciliation.measures),
      });
      const ours = { loaded, columns: table.columns, delivery: isWhole ? undefined : scope.delivery };
      findings.set(
        rule,
        await compareWithExpected({ ...pushdown, session }, rule, ours, mayShowUnder(contract, table.columns)),
      );
    }),
  );
}
