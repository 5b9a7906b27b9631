export const ORDERS = `dataset: sales.silver.orders
owner: sales-data
source: { path: "landing/orders-{delivery}.csv" }
target: { path: silver/orders }
key: [order_id]
columns:
  order_id: { type: bigint }
  order_ts: { type: timestamp, required: true }
  amount:   { type: "decimal(12,2)", required: true, description: Gross amount with tax }
  currency: { type: text }
  email:    { type: text, pii: true }
expectations:
  - { name: known_currency, condition: "currency IN ('EUR', 'USD', 'GBP')", action: warn }
  - { name: has_email, condition: "email LIKE '%@%'", action: quarantine }
  - { name: non_negative_amount, condition: amount >= 0, action: fail }
  - { name: one_order_per_second, unique: [email, order_ts], action: warn }
maxDropRate: 5%
rowCount: { min: 1 }
freshness: { column: order_ts, within: 26h }
reconcile:
  - name: supplier_totals
    measures: { expected_rows: count(*) }
    against: { path: control/supplier_totals.csv, delivery: delivery_date }
runbook:
  supplier_totals: Ask the supplier to resend the named day.
`;
