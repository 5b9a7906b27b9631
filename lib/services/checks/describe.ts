import { compareText } from "@/lib/model/collections";
import { type CheckState, type ChecksByName, type Policy, standingOf } from "@/lib/model/health/checks";
import { isoTimeOrNull } from "@/lib/model/time";
import type { CheckView, DatasetView } from "@/lib/model/views/dataset";
import { severityOf } from "@/lib/model/vocabulary";
import type { CheckNotes } from "./notes";

/** Silence makes health unknown, so it ranks with an error. */
function urgencyOf({ status, overdue }: CheckView): number {
  return Math.max(status ? severityOf(status) : -1, overdue ? severityOf("error") : -1);
}

function worstFirst(a: CheckView, b: CheckView): number {
  return urgencyOf(b) - urgencyOf(a) || (b.failed ?? 0) - (a.failed ?? 0) || compareText(a.name, b.name);
}

/** Whether taking back its retirement by hand would make a check live. */
export function isRestorable(check: CheckState, all: ChecksByName, policy: Policy, now: number): boolean {
  return !standingOf({ ...check, retiredAt: null }, all, policy, now).retired;
}

export function describeChecks(
  all: ChecksByName,
  policy: Policy,
  now: number,
  { runbook, comparisons }: CheckNotes,
): Pick<DatasetView, "checks" | "retiredChecks"> {
  const checks: DatasetView["checks"] = [];
  const retiredChecks: DatasetView["retiredChecks"] = [];
  for (const check of all.values()) {
    const { status, at, overdue, retired } = standingOf(check, all, policy, now);
    const { name, kind, action, column, description, passed, failed } = check;
    // A violation that a later build cleared no longer has anything to say.
    const message = status === check.status ? check.message : null;
    const view = {
      name,
      status,
      overdue,
      at: isoTimeOrNull(at),
      kind,
      action,
      column,
      description,
      passed,
      failed,
      message,
      runbook: runbook.get(name) ?? null,
      comparison: comparisons.get(name) ?? null,
    };
    if (retired) retiredChecks.push({ ...view, restorable: isRestorable(check, all, policy, now) });
    else checks.push(view);
  }
  return { checks: checks.sort(worstFirst), retiredChecks: retiredChecks.sort((a, b) => compareText(a.name, b.name)) };
}
