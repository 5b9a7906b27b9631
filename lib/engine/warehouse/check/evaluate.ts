// Judges a table by a contract, in as few scans as its rules allow.
import { isRowRule, type RowRule } from "@/lib/engine/duckdb/classify";
import { OWN } from "@/lib/engine/duckdb/read/table";
import { isRuleFault } from "@/lib/engine/halving";
import { authoredSql, scopeOf, tableNamesOf, wordsIn } from "@/lib/engine/plan";
import { screenColumns } from "@/lib/engine/screen";
import { enclose } from "@/lib/engine/sql";
import { judgeRows, judgeWhole } from "@/lib/engine/verdicts";
import { groupBy } from "@/lib/model/collections";
import type { Rule, RuleOf } from "@/lib/model/contract/rules";
import { modeOf } from "@/lib/model/contract/schema";
import { faultInSql } from "./authored";
import { remainingRows } from "./flags";
import { readyReferences, readyUnique } from "./keys";
import { isOpen, type Pushdown, together } from "./pushdown";
import { reconcileTable } from "./reconcile";
import { type Scanned, type Scanning, scan } from "./scan";

export interface Evaluated extends Pick<Scanned, "ledger" | "checksum"> {
  /** The row rules that judged the rows received, and those that judged the rows that remain. */
  early: RowRule[];
  late: RowRule[];
  remaining: string;
}

export function screenRules({ rules, table, contract, findings }: Pushdown): void {
  for (const rule of rules) {
    const fault = authoredSql(rule).flatMap((sql) => faultInSql(sql, table.dialect) ?? [])[0];
    const finding = fault ? ({ status: "error", message: fault } as const) : screenColumns(table, rule, contract);
    if (finding) findings.set(rule, finding);
  }
}

async function readyKeys(pushdown: Pushdown, rules: Rule[], from: string): Promise<void> {
  for (const rule of rules) {
    if (rule.test !== "unique" && rule.test !== "references") continue;
    pushdown.local.onProgress?.(`Checking ${rule.name}`, undefined);
    await together(pushdown, [rule], () =>
      rule.test === "unique" ? readyUnique(pushdown, rule, from) : readyReferences(pushdown, rule, from),
    );
  }
}

/** The ledger needs all the sound rules in one statement, so after a fault it is run again without the faulty ones. */
async function scanAll(pushdown: Pushdown, scanning: Scanning): Promise<Scanned> {
  const open = (): Rule[] => scanning.rules.filter(isOpen(pushdown));
  await readyKeys(pushdown, open(), scanning.from);
  pushdown.local.onProgress?.("Checking rows", undefined);
  const scanned = await scan(pushdown, { ...scanning, rules: open() }).catch(async (error: unknown) => {
    if (!isRuleFault(error)) throw error;
    const check = (rules: Rule[], from: string): Promise<Scanned> =>
      scan(pushdown, { ...scanning, rules, from, sums: false });
    // Most faults are in the SQL itself, and show without reading a row.
    const empty = `(SELECT * FROM ${scanning.from} typed WHERE false)`;
    await check([], empty);
    await together(pushdown, open(), (rules) => check(rules, empty));
    const attempt = (): Promise<Scanned> => scan(pushdown, { ...scanning, rules: open() });
    return attempt().catch(async (error: unknown) => {
      if (!isRuleFault(error)) throw error;
      await check([], scanning.from);
      await together(pushdown, open(), (rules) => check(rules, scanning.from));
      return attempt();
    });
  });
  for (const [rule, finding] of scanned.findings) pushdown.findings.set(rule, finding);
  return scanned;
}

/** `data` and the table's other names come last, as they would hide the real tables from what follows them. */
function naming({ contract, table }: Pushdown, rows: string): { prefix: string; from: string } {
  const { quoteName, inlined } = table.dialect;
  const from = `${OWN}rows`;
  const visible = `SELECT ${table.columns.map(({ sql }) => sql).join(", ")} FROM ${from}`;
  const names = tableNamesOf(contract).map((name) => `${quoteName(name)} AS ${inlined} (${visible})`);
  return { from, prefix: `WITH ${from} AS ${inlined} (SELECT * FROM ${rows} typed), ${names.join(", ")}` };
}

/** A measure with a scope or a subquery cannot share the rows of other rules. */
function needsOwnScan(rule: Rule): rule is RuleOf<"measure"> {
  return (
    rule.test === "measure" &&
    (rule.where !== undefined || wordsIn([rule.measure]).some((word) => /^select$/i.test(word)))
  );
}

async function judgeApart(pushdown: Pushdown, remaining: string, rows: number): Promise<void> {
  const { rules, warehouse, findings, contract } = pushdown;
  const { prefix, from } = naming(pushdown, remaining);
  for (const [where, measures] of groupBy(rules.filter(needsOwnScan), (rule) => rule.where)) {
    await together(pushdown, measures, async (some) => {
      const scoped = `(SELECT * FROM ${from} WHERE ${scopeOf({ where })})`;
      for (const [rule, finding] of (await scan(pushdown, { from: scoped, rules: some, prefix })).findings)
        findings.set(rule, finding);
    });
  }
  for (const rule of rules.filter((rule) => rule.test === "query")) {
    await together(pushdown, [rule], async () => {
      const [[failed] = []] = await warehouse.query(`${prefix} SELECT count(*) FROM ${enclose(rule.query)} failing`);
      findings.set(rule, judgeRows(rule, Number(failed), rows, modeOf(contract)));
    });
  }
}

/** Leaves a finding for every rule. */
export async function evaluateTable(pushdown: Pushdown, sums: boolean): Promise<Evaluated> {
  const { contract, table, scope, rules, findings } = pushdown;
  const isLoad = modeOf(contract) === "load";
  screenRules(pushdown);
  const received = table.rows(scope.where);
  // An old partition, or a run with no new rows, says nothing of how fresh the table is.
  const ofWholeTable = rules.filter(({ test }) => test === "freshness" && scope.where !== undefined);
  const scanned = rules.filter(
    (rule) =>
      (isRowRule(rule) || rule.test === "measure" || rule.test === "freshness") &&
      !needsOwnScan(rule) &&
      !ofWholeTable.includes(rule),
  );
  // In a load, `fail` expectations and measures judge the rows that remain.
  const second = scanned.filter((rule) => isLoad && (rule.action === "fail" || !isRowRule(rule)));
  const first = scanned.filter((rule) => !second.includes(rule));
  const judged = (some: Rule[]): RowRule[] =>
    some.filter(isRowRule).filter((rule) => findings.get(rule)?.failed !== undefined);

  const { ledger, checksum } = await scanAll(pushdown, { from: received, rules: first, routes: isLoad, sums });
  const remaining = ledger.accepted === ledger.received ? received : remainingRows(pushdown, received, judged(first));
  for (const [from, some] of [
    [remaining, second],
    [table.rows(), ofWholeTable],
  ] as const)
    if (some.some(isOpen(pushdown))) await scanAll(pushdown, { from, rules: some });
  await judgeApart(pushdown, remaining, ledger.accepted);
  for (const rule of rules) if (rule.test === "reconcile") await reconcileTable(pushdown, rule, received);
  for (const rule of rules.filter(isOpen(pushdown))) {
    const finding = judgeWhole(rule, table, ledger, 0, modeOf(contract));
    if (finding) findings.set(rule, finding);
  }
  return { ledger, checksum, early: judged(first), late: judged(second), remaining };
}
