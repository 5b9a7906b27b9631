// The sample's orders run under a contract, so that the rows in their queue can be repaired and released.
import { parseContract } from "@/lib/model/contract/parse";
import { rulesOf } from "@/lib/model/contract/rules";
import type { RunRecordInput } from "@/lib/model/run-record";

export const ORDERS = "demo.sales.orders";

export const ORDERS_CONTRACT = `# The shop's app exports one file of orders each night.
dataset: ${ORDERS}
source: { path: "landing/orders-{delivery}.csv" }
target: { path: sales/orders }
key: [order_id]

columns:
  order_id:   { type: bigint }
  created_at: { type: timestamp }
  amount:     { type: "decimal(12,2)" }
  currency:   { type: text }
  email:      { type: text, pii: true }

expectations:
  - { name: has_order_id, column: order_id, required: true, action: drop }
  - { name: known_currency, column: currency, allowed: [EUR, GBP, USD], action: quarantine }
  - { name: has_email, column: email, required: true, action: quarantine }
  - { name: non_negative_amount, condition: amount >= 0, action: fail }

runbook:
  known_currency: Replace the misspelt currency in the quarantine and release the rows, then tell the app's team.
`;

const RULES = rulesOf(parseContract(ORDERS_CONTRACT, { name: ORDERS }).contract);

/** Adds the contract's other checks, which pass, to a night's run of the orders. */
export function underOrdersContract(run: RunRecordInput, version: string): RunRecordInput {
  if (run.dataset !== ORDERS) return run;
  const own = run.checks ?? [];
  const others = RULES.filter((rule) => !own.some(({ name }) => name === rule.name)).map(({ name, test }) =>
    test === "schema" ? { name, status: "pass" as const } : { name, passed: run.rows?.received, failed: 0 },
  );
  return { ...run, delivery: run.at.slice(0, 10), contract: version, checks: [...own, ...others] };
}
