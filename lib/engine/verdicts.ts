// From what an engine measured to results. The same on every engine.
import type { Comparison } from "@/lib/model/comparison";
import { describeBounds, isWithin } from "@/lib/model/contract/bounds";
import type { Rule, RuleOf } from "@/lib/model/contract/rules";
import type { Failures } from "@/lib/model/contract/schema";
import type { Tolerance } from "@/lib/model/contract/values";
import { storable } from "@/lib/model/fields";
import { counted, formatCount, formatDuration, formatList, formatRate } from "@/lib/model/format";
import { dropRate, type Ledger } from "@/lib/model/ledger";
import { LIMITS } from "@/lib/model/limits";
import type { CheckResult } from "@/lib/model/report";
import { statusFromCounts } from "@/lib/model/run-record";
import type { Status } from "@/lib/model/vocabulary";
import type { Shape } from "./duckdb/read/table";

export type Mode = "load" | "audit";
export type Finding = Pick<CheckResult, "status" | "passed" | "failed" | "message" | "comparison">;

export function resultOf({ name, kind, action, column, description }: Rule, finding: Finding): CheckResult {
  return {
    name,
    kind,
    action,
    column,
    description,
    ...finding,
    message: finding.message && storable(finding.message.slice(0, LIMITS.textLength)),
  };
}

/** For a rule about the whole table, which can only warn or fail. */
export function statusWhen(isBroken: boolean, { action }: Rule): Status {
  return isBroken ? (action === "warn" ? "warn" : "fail") : "pass";
}

function isTolerated(failed: number, judged: number, tolerance: Tolerance | undefined): boolean {
  if (!tolerance) return false;
  return "share" in tolerance ? failed / judged <= tolerance.share : failed <= Number(tolerance.amount);
}

function judgeFailures(rule: Rule, bounds: Failures, failed: number, judged: number): Finding {
  const inPercent = bounds.unit === "percent";
  if (inPercent && judged === 0) return { status: "skipped", message: "There are no rows, so there is no share." };
  const within = isWithin(inPercent ? (failed * 100) / judged : failed, bounds);
  const share = inPercent ? ` of ${formatCount(judged)} (${formatRate(failed / judged)})` : "";
  const wanted = within ? ", which is tolerated" : `; it should be ${describeBounds(bounds)}${inPercent ? "%" : ""}`;
  return { status: statusWhen(!within, rule), message: `${counted(failed, "failing row")}${share}${wanted}.` };
}

export function judgeRows(rule: Rule, failed: number, judged: number, mode: Mode): Finding {
  const counts = { passed: Math.max(0, judged - failed), failed };
  if (rule.failures) return { ...judgeFailures(rule, rule.failures, failed, judged), ...counts };
  if (failed === 0) return { status: "pass", ...counts };
  const tolerated = isTolerated(failed, judged, rule.tolerate);
  const noun = rule.test === "unique" ? "surplus row" : rule.test === "wellFormed" ? "malformed line" : "failing row";
  const extent = judged >= failed ? ` of ${formatCount(judged)} (${formatRate(failed / judged)})` : "";
  return {
    status: tolerated ? "pass" : statusFromCounts(failed, rule.action, mode),
    ...counts,
    message: `${counted(failed, noun)}${extent}${tolerated ? ", which is tolerated" : ""}.`,
  };
}

export function judgeRowCount(rule: RuleOf<"rowCount">, rows: number): Finding {
  const { min, max } = rule;
  const isBroken = rows < (min ?? 0) || rows > (max ?? Infinity);
  const bounds = describeBounds({ min: min && formatCount(min), max: max && formatCount(max) });
  return {
    status: statusWhen(isBroken, rule),
    message: `${counted(rows, "row")}${isBroken ? `; it should be ${bounds}` : ""}.`,
  };
}

/** `value` is left out when it could be a masked column's. */
export function judgeMeasure(
  rule: RuleOf<"measure">,
  rows: number,
  within: boolean | null,
  value: string | undefined,
): Finding {
  if (within === null && rows === 0) return { status: "skipped", message: "There are no rows to measure." };
  const found =
    within === null ? "has no value" : value === undefined ? `is ${within ? "in" : "out of"} range` : `is ${value}`;
  const wanted = within ? "" : `; it should be ${describeBounds(rule)}`;
  return {
    status: statusWhen(!within, rule),
    message: `${rule.measure.replace(/\s+/g, " ").replace(/ \)$/, ")")} ${found}${wanted}.`,
  };
}

/** `newest` leaves out times further ahead than the limit: one such row would keep a dead table fresh for years. */
export function judgeFreshness(
  rule: RuleOf<"freshness">,
  newest: number | null,
  furthest: number | null,
  now: number,
): Finding {
  const ahead =
    furthest !== null && furthest > now
      ? `The newest row is ${formatDuration(furthest - now)} ahead of the clock.`
      : "";
  if (newest === null)
    return { status: statusWhen(true, rule), message: ahead || `No row has a time in ${rule.column}.` };
  const age = `${ahead ? "The newest of the others" : "The newest row"} is ${formatDuration(now - newest)} old`;
  if (now - newest > rule.within) {
    return {
      status: statusWhen(true, rule),
      message: `${ahead} ${age}; the limit is ${formatDuration(rule.within)}.`.trim(),
    };
  }
  return { status: furthest === newest ? "pass" : "warn", message: ahead || `${age}.` };
}

export function judgeDropRate(rule: RuleOf<"dropRate">, ledger: Ledger): Finding {
  const rate = dropRate(ledger);
  if (rate === null) return { status: "pass", message: "There are no rows, so there is no rate." };
  const removed = `${formatCount(ledger.received - ledger.accepted)} of ${counted(ledger.received, "row")} removed (${formatRate(rate)})`;
  return { status: statusWhen(rate > rule.max, rule), message: `${removed}; the limit is ${formatRate(rule.max)}.` };
}

export function judgeSchema(rule: RuleOf<"schema">, columns: string[], lacksHeader: boolean): Finding {
  if (columns.length === 0) return { status: "pass" };
  // What was taken for the header may be a row, whose values must not be shown.
  if (lacksHeader && rule.fault === "extra") {
    const message = `${counted(columns.length, "column")}, and none is in the contract. Does the file have a header?`;
    return { status: statusWhen(true, rule), message };
  }
  const label = { missing: "Missing", extra: "Not in the contract", retyped: "Retyped" }[rule.fault];
  return { status: statusWhen(true, rule), message: `${label}: ${formatList(columns, 10)}.` };
}

/** For the rules that need no SQL of their own. */
export function judgeWhole(
  rule: Rule,
  shape: Shape,
  ledger: Ledger,
  malformed: number,
  mode: Mode,
): Finding | undefined {
  if (rule.test === "wellFormed") return judgeRows(rule, malformed, ledger.received, mode);
  if (rule.test === "schema") return judgeSchema(rule, shape.schema[rule.fault], shape.lacksHeader);
  if (rule.test === "rowCount") return judgeRowCount(rule, ledger.received);
  return rule.test === "dropRate" ? judgeDropRate(rule, ledger) : undefined;
}

/** What a reconciliation found. `failed` of its `keys` differ. */
export interface Compared {
  keys: number;
  failed: number;
  comparison: Comparison;
}

const MISSING = { loaded: ", as no row has this key", expected: ", as nothing was expected for this key" };

function describeCompared({ keys, failed, comparison: { differences, more } }: Compared): string {
  if (failed === 0) return keys > 1 ? `The totals agree for all ${formatCount(keys)} keys.` : "The totals agree.";
  if (!differences[0]) return `${counted(failed, "key differs", "keys differ")} in a measure of a masked column.`;
  const { key, measure, expected, loaded, difference, missing } = differences[0];
  const first = `${key}: ${measure} expected ${expected ?? 0}, loaded ${loaded ?? 0}, difference ${difference}${missing ? MISSING[missing] : ""}.`;
  if (failed > 1) return `${first} ${counted(failed - 1, "more key differs", "more keys differ")}.`;
  return differences.length + more > 1 ? `${first} Other measures differ too.` : first;
}

export function judgeComparison(rule: RuleOf<"reconcile">, compared: Compared): Finding {
  const { keys, failed, comparison } = compared;
  const message = describeCompared(compared);
  return { status: statusWhen(failed > 0, rule), passed: keys - failed, failed, message, comparison };
}

/** An error in a rule that only warns could not have changed where any row goes. */
function isBlockingError({ status, action }: CheckResult): boolean {
  return status === "error" && action !== "warn";
}

/** Holding back late rows would only make the dataset staler, so freshness stops nothing. */
export function stopsLoad(rule: Rule, result: CheckResult): boolean {
  return rule.test !== "freshness" && (result.status === "fail" || isBlockingError(result));
}

export function outcomeOf(results: CheckResult[]): "ok" | "badData" | "couldNotTell" {
  if (results.some(({ status }) => status === "fail")) return "badData";
  return results.some(isBlockingError) ? "couldNotTell" : "ok";
}
