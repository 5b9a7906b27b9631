import { uniqueBy } from "@/lib/importers/collections";
import { fitName, kindOfTest } from "@/lib/importers/foreign-text";
import { describeFailedValues } from "@/lib/model/failed-values";
import type { CheckResult } from "@/lib/model/report";
import { severityOf } from "@/lib/model/vocabulary";
import type { Assertion, Comparison, LineageEvent, Test } from "./event-schema";

/** Only dbt's `actual` is known to be a count and not a row's value. Its integration sends that from 1.47. */
export type Sender = "dbt" | "dbt without counts" | "other";

export function senderOf({ producer = "", job }: LineageEvent): Sender {
  if (job?.facets?.jobType?.integration?.toUpperCase() !== "DBT" && !producer.endsWith("/dbt")) return "other";
  const [, major, minor] = /\/(\d+)\.(\d+)\.\d+/.exec(producer) ?? [];
  return Number(major) * 1000 + Number(minor) < 1047 ? "dbt without counts" : "dbt";
}

/** dbt sends a test that only reached `warn_if` as an error, but `expected` holds its `error_if`. */
function isUnderErrorThreshold(expected: string | undefined, failures: number): boolean {
  const [, operator, limit] = /^(>=?)\s*(\d+)$/.exec(expected ?? "") ?? [];
  return operator === ">" ? failures <= Number(limit) : operator === ">=" && failures < Number(limit);
}

function judge(
  success: boolean,
  { severity, expected, actual }: Comparison,
  sender: Sender,
  type: string | undefined,
): Pick<CheckResult, "action" | "status" | "failed" | "message"> {
  const action = /^warn/i.test(severity ?? "") ? "warn" : "fail";
  const failed = sender === "other" ? undefined : actual;
  // Below its threshold, a dbt test may report 0 failures whatever it found.
  if (success)
    return { action, status: "pass", failed: failed === 0 && isUnderErrorThreshold(expected, 1) ? undefined : failed };
  if (sender === "dbt" && failed === undefined) {
    return { action, status: "error", message: "dbt skipped this test or could not run it." };
  }
  const status = failed !== undefined && isUnderErrorThreshold(expected, failed) ? "warn" : action;
  return { action, status, failed, message: describeFailedValues(type, failed) };
}

/** One result for each name: the worst, where they differ. */
export function worstByName(checks: CheckResult[]): CheckResult[] {
  const mildestFirst = checks.toSorted((a, b) => severityOf(a.status) - severityOf(b.status));
  return uniqueBy(mildestFirst, (check) => check.name);
}

export function checkOfAssertion(assertion: Assertion, sender: Sender): CheckResult {
  const { name, column } = assertion;
  // dbt's names are unique, and must stay as its manifest has them.
  const standsAlone = !column || (name !== undefined && sender !== "other");
  const label = name ?? assertion.assertion;
  return {
    name: standsAlone ? label : fitName(`${label} (${column})`),
    kind: kindOfTest(assertion.assertion),
    column,
    ...judge(assertion.success, assertion, sender, assertion.assertion),
  };
}

export function checkOfTest(test: Test, sender: Sender): CheckResult {
  // Without its package and hash, a dbt test has the name that its assertion has.
  const name = (sender !== "other" && /^test\.[^.]+\.(.+?)(?:\.[0-9a-f]{10})?$/.exec(test.name)?.[1]) || test.name;
  const traits = { name, kind: kindOfTest(test.type ?? name) };
  const status = test.status.toLowerCase();
  if (status === "pass" || status === "fail")
    return { ...traits, ...judge(status === "pass", test, sender, test.type) };
  if (status === "warn") return { ...traits, status };
  return { ...traits, status: status.startsWith("skip") ? "skipped" : "error" };
}
