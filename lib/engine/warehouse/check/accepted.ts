// The SELECT that a pipeline runs to publish a staging table's accepted rows.
import { isRowRule, type RowRule } from "@/lib/engine/duckdb/classify";
import { withWarehouse } from "@/lib/engine/warehouse/open";
import { rulesOf } from "@/lib/model/contract/rules";
import { type Contract, modeOf } from "@/lib/model/contract/schema";
import { isTable, type TableSource } from "@/lib/model/contract/source";
import { SluiceError } from "@/lib/model/errors";
import type { Mark } from "@/lib/model/marks";
import { screenRules } from "./evaluate";
import { remainingRows, removes } from "./flags";
import { lookUpTakenKeys, readyReferences } from "./keys";
import { newPushdown, openPushdown, type Setting } from "./open";
import { isOpen, type Pushdown, together } from "./pushdown";
import type { Choice } from "./scope";

/** Rows are routed only if every rule that could remove one can be evaluated. */
export function refuseUnjudged({ findings }: Pushdown, consequence: string): void {
  for (const [{ name }, { status, message }] of findings)
    if (status === "error")
      throw new SluiceError("invalid", `${name} could not be evaluated, so ${consequence}. ${message}`);
}

async function selectIn(pushdown: Pushdown, rules: RowRule[]): Promise<string> {
  const { warehouse, table, scope } = pushdown;
  const received = table.rows(scope.where);
  screenRules(pushdown);
  for (const rule of rules.filter(isOpen(pushdown))) {
    if (rule.test === "unique") lookUpTakenKeys(pushdown, rule);
    if (rule.test === "references") await together(pushdown, [rule], () => readyReferences(pushdown, rule, received));
  }
  const columns = table.columns.map(({ sql }) => sql).join(", ");
  const selectUnder = (some: RowRule[]): string =>
    `SELECT ${columns}\nFROM ${remainingRows(pushdown, received, some)} accepted`;
  await together(pushdown, rules, (some) => warehouse.describe(selectUnder(some)));
  refuseUnjudged(pushdown, "there is no SELECT");
  return selectUnder(rules.filter(isOpen(pushdown)));
}

export function stagingTableOf(contract: Contract): TableSource {
  const { source } = contract;
  if (!isTable(source))
    throw new SluiceError(
      "invalid",
      "The contract's source is no table on a connection. For files, `sluice check` writes the accepted rows.",
    );
  if (modeOf(contract) !== "load")
    throw new SluiceError(
      "invalid",
      "An audit removes nothing, so it accepts every row. Set mode: load in the contract.",
    );
  return source;
}

/** Keep `mark` before anyone sees the SELECT: it says which rows may be published from now on. */
export async function selectAccepted(request: Setting & Choice): Promise<{ select: string; mark?: Mark }> {
  const { contract, limits, findConnection } = request;
  const source = stagingTableOf(contract);
  const rules = rulesOf(contract).filter(isRowRule).filter(removes);
  return withWarehouse(
    await findConnection(source.connection),
    { timeoutMs: limits.seconds * 1000, timezone: contract.timezone },
    async (warehouse) => {
      const { table, scope } = await openPushdown({ ...request, again: true }, warehouse, source, rules);
      // These rules depend on which rows were judged together.
      const isByRun = rules.some(({ test }) => test === "unique" || test === "references");
      const selects: string[] = [];
      for (const part of (isByRun && scope.parts) || [scope])
        selects.push(await selectIn(newPushdown(request, { warehouse, source, rules, table, scope: part }), rules));
      return { select: selects.join("\nUNION ALL\n"), mark: scope.markAs?.(true) };
    },
  );
}
