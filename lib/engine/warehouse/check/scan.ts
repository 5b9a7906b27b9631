// One statement that counts every row rule's failures, routes the rows, and takes the measures.
import { isRowRule } from "@/lib/engine/duckdb/classify";
import { mayShowUnder, scopeOf } from "@/lib/engine/plan";
import { enclose } from "@/lib/engine/sql";
import type { Finding } from "@/lib/engine/verdicts";
import { judgeFreshness, judgeMeasure, judgeRows } from "@/lib/engine/verdicts";
import type { Cell } from "@/lib/engine/warehouse/warehouse";
import { isWithin } from "@/lib/model/contract/bounds";
import type { Rule, RuleOf } from "@/lib/model/contract/rules";
import { modeOf } from "@/lib/model/contract/schema";
import { SluiceError } from "@/lib/model/errors";
import type { Ledger } from "@/lib/model/ledger";
import { asForFile } from "./authored";
import { flagRows, removes } from "./flags";
import { columnOf, type Pushdown } from "./pushdown";

export interface Scanning {
  from: string;
  rules: Rule[];
  /** Work out a load's ledger. */
  routes?: boolean;
  /** Work out a value that changes with any row. */
  sums?: boolean;
  /** Names relations for the author's SQL. */
  prefix?: string;
}

export interface Scanned {
  ledger: Ledger;
  checksum?: Cell;
  findings: Map<Rule, Finding>;
}

type Ask = (aggregate: string) => () => Cell;

function askMeasure(pushdown: Pushdown, rule: RuleOf<"measure">, ask: Ask, rows: () => number): () => Finding {
  const { contract, table } = pushdown;
  const measured = ask(enclose(asForFile(rule.measure, table)));
  return () => {
    const value = measured()
      ?.replace(/^true$/, "1")
      .replace(/^false$/, "0");
    if (value !== undefined && value !== "NaN" && Number.isNaN(Number(value)))
      return { status: "error", message: "A measure must give a number." };
    const mayShow = mayShowUnder(contract, table.columns).aggregate(rule.measure);
    return judgeMeasure(rule, rows(), value === undefined ? null : isWithin(value, rule), mayShow ? value : undefined);
  };
}

function askNewest(pushdown: Pushdown, rule: RuleOf<"freshness">, ask: Ask): () => Finding {
  const { epochMs, literal } = pushdown.table.dialect;
  const { sql, family } = columnOf(pushdown, rule.column);
  if (family !== "date" && family !== "timestamp")
    throw new SluiceError("invalid", `${rule.column} does not hold times. Declare its type as timestamp or date.`);
  const now = Date.now();
  const horizon = literal(new Date(now + rule.within).toISOString(), { family: "timestamp" });
  const [furthest, believable] = [`max(${sql})`, `max(${sql}) FILTER (WHERE ${sql} <= ${horizon})`].map((time) =>
    ask(epochMs(time)),
  );
  // PostgreSQL has a time called infinity.
  const timeOf = (cell?: Cell): number | null => (Number.isFinite(Number(cell ?? undefined)) ? Number(cell) : null);
  // Rows may have come while the statement waited its turn.
  return () => judgeFreshness(rule, timeOf(believable?.()), timeOf(furthest?.()) ?? timeOf(believable?.()), Date.now());
}

export async function scan(
  pushdown: Pushdown,
  { from, rules, routes = false, sums, prefix = "" }: Scanning,
): Promise<Scanned> {
  const { warehouse, table, counted, contract } = pushdown;
  const { relation, flagOf, breaksAny } = flagRows(pushdown, from, rules.filter(isRowRule), routes);
  const aggregates: string[] = [];
  let cells: Cell[] = [];
  const ask: Ask = (aggregate) => {
    const position = aggregates.includes(aggregate) ? aggregates.indexOf(aggregate) : aggregates.push(aggregate) - 1;
    return () => cells[position] ?? null;
  };
  const count = (where: string): (() => number) => {
    const cell = ask(where === "true" ? "count(*)" : `count(*) FILTER (WHERE ${where})`);
    return () => Number(cell());
  };

  const rows = count("true");
  const readers = rules.map((rule): [Rule, () => Finding] => {
    if (rule.test === "measure") return [rule, askMeasure(pushdown, rule, ask, rows)];
    if (rule.test === "freshness") return [rule, askNewest(pushdown, rule, ask)];
    const cannotBreak = rule.test === "type" && !columnOf(pushdown, rule.column).mistyped;
    const isCounted = cannotBreak || (counted.has(rule) && !pushdown.lookups.has(rule));
    const failed = isCounted ? () => counted.get(rule) ?? 0 : count(flagOf(rule));
    const judged = count(scopeOf(rule));
    return [rule, () => judgeRows(rule, failed(), judged(), modeOf(contract))];
  });
  const [removed, kept] = [rules.filter(removes), rules.filter(({ action }) => action === "quarantine")].map((some) =>
    routes && some.length > 0 ? count(breaksAny(some)) : () => 0,
  ) as [() => number, () => number];
  const checksum = sums ? ask(table.dialect.checksum(table.columns.map(({ sql, raw }) => raw ?? sql))) : undefined;

  const answer = await warehouse.query(`${prefix} SELECT ${aggregates.join(", ")} FROM ${relation} flagged`);
  cells = answer[0] ?? [];
  return {
    ledger: { received: rows(), accepted: rows() - removed(), dropped: removed() - kept(), quarantined: kept() },
    checksum: checksum?.(),
    findings: new Map(readers.map(([rule, read]) => [rule, read()])),
  };
}
