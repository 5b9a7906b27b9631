// One feed of the sample runs under a contract. It gained a reconciliation, which last night caught a missing country.
import type { Comparison } from "@/lib/model/comparison";
import { parseContract } from "@/lib/model/contract/parse";
import { rulesOf } from "@/lib/model/contract/rules";
import type { RunRecordInput } from "@/lib/model/run-record";
import { isoDay } from "@/lib/model/time";

export const CONTRACTED = "demo.billing.invoices";

const HEAD = `# The billing system exports one file of invoices each night.
dataset: ${CONTRACTED}
owner: payments
source: { path: "landing/invoices-{delivery}.csv" }
target: { path: billing/invoices }

columns:
  invoice_id: { type: bigint }
  created_at: { type: timestamp, required: true }
  country:    { type: text, required: true }
  net:        { type: "decimal(12,2)", required: true }
  tax:        { type: "decimal(12,2)" }
  gross:      { type: "decimal(12,2)" }
  email:      { type: text, pii: true }
`;

const EXPECTATIONS = `
expectations:
  - { name: has_invoice_id, column: invoice_id, required: true, action: drop }
  - { name: tax_adds_up, condition: net + tax = gross, kind: accuracy, action: drop }
  - { name: has_email, column: email, required: true, action: quarantine }
  - { name: positive_net, condition: net > 0 }  # credit notes belong in refunds
`;

const RECONCILIATION = `
# The ledger closes each day with its own totals for each country.
reconcile:
  - name: ledger_totals
    measures: { invoices: count(*), gross: sum(gross) }
    by: { country: country }
    against: { path: control/ledger.csv, delivery: day }

runbook:
  ledger_totals: Ask the billing team to export the day again.
`;

/** Oldest first. `since` is the age, in days, of the first night that ran it. */
export const VERSIONS = [
  { since: Infinity, text: `${HEAD}  fax:        { type: text, pii: true }\n${EXPECTATIONS}` },
  { since: 12, text: HEAD + EXPECTATIONS + RECONCILIATION },
].map((version) => ({ ...version, rules: rulesOf(parseContract(version.text, { name: CONTRACTED }).contract) }));

const COUNTRIES = 9;
const MEAN_CENTS = 41_873;
const LOST = { country: "NL", invoices: 212, cents: 9_104_655 };

type Check = NonNullable<RunRecordInput["checks"]>[number];

function reconcile(received: number, isShort: boolean): Omit<Check, "name"> {
  const measures = [
    { measure: "invoices", loaded: received, lost: LOST.invoices, show: String },
    {
      measure: "gross",
      loaded: received * MEAN_CENTS,
      lost: LOST.cents,
      show: (cents: number) => (cents / 100).toFixed(2),
    },
  ];
  const comparison: Comparison = { totals: [], differences: [], more: 0 };
  for (const { measure, loaded, lost, show } of measures) {
    const difference = isShort ? show(-lost) : "0";
    comparison.totals.push({
      measure,
      expected: show(loaded + (isShort ? lost : 0)),
      loaded: show(loaded),
      difference,
    });
    if (isShort)
      comparison.differences.push({
        key: LOST.country,
        measure,
        expected: show(lost),
        loaded: null,
        difference,
        missing: "loaded",
      });
  }
  const failed = Number(isShort);
  const message = isShort
    ? `No row has the key ${LOST.country}, for which ${LOST.invoices} invoices were expected.`
    : undefined;
  return { status: isShort ? "fail" : "pass", passed: COUNTRIES - failed, failed, message, comparison };
}

/** Adds to a night's run the contract's other checks, which pass unless it is the last night's reconciliation. */
export function underContract(
  run: RunRecordInput,
  { day, age, received }: { day: number; age: number; received: number },
  versionOf: (text: string) => string,
): RunRecordInput {
  const { text, rules } = VERSIONS.findLast(({ since }) => age <= since) as (typeof VERSIONS)[number];
  const own = run.checks ?? [];
  const others = rules
    .filter((rule) => !own.some(({ name }) => name === rule.name))
    .map(({ name, test }): Check => {
      if (test === "reconcile") return { name, ...reconcile(received, age === 0) };
      return test === "schema" ? { name, status: "pass" } : { name, passed: received, failed: 0 };
    });
  return { ...run, delivery: isoDay(day), contract: versionOf(text), stopped: age === 0, checks: [...own, ...others] };
}
