import { DAY, HOUR } from "@/lib/model/time";
import { type Action, type Kind, type Status, severityOf } from "@/lib/model/vocabulary";

export const DEFAULT_DROP_LIMIT = 0.05;
export const DEFAULT_INTERVAL = 7 * DAY;

/** What a dataset is judged against. */
export interface Policy {
  dropLimit: number | null;
  intervalHours: number | null;
  learnedHours: number | null;
  lastRunAt: number | null;
  /** When its next scheduled run must have reported. */
  runDueAt: number | null;
  omittedAt: number | null;
  retiredAt: number | null;
  /** It is a topic, whose drop rate is judged over its windows, by a check. */
  isStream?: boolean;
}

export interface Outcome {
  status: Status;
  passed?: number | null;
  failed?: number | null;
  message?: string | null;
}

/** A check, and its newest result that was not skipped. */
export interface CheckState {
  id: number;
  name: string;
  kind: Kind | null;
  action: Action | null;
  column: string | null;
  description: string | null;
  build: string | null;
  omittedAt: number | null;
  retiredAt: number | null;
  at: number | null;
  status: Status | null;
  passed: number | null;
  failed: number | null;
  message: string | null;
}

export type ChecksByName = Map<string, CheckState>;

/** How long a check may stay silent. Unless that is stated, a slow rhythm or schedule lengthens it. */
export function intervalOf({ intervalHours, learnedHours, lastRunAt, runDueAt }: Policy): number {
  if (intervalHours !== null) return intervalHours * HOUR;
  const scheduled = runDueAt === null || lastRunAt === null ? 0 : runDueAt - lastRunAt;
  return Math.max(DEFAULT_INTERVAL, (learnedHours ?? 0) * HOUR, scheduled);
}

/** Keeps the newest result by event time. A tie takes the worse. Says whether the check changed. */
export function applyOutcome(check: CheckState, at: number, outcome: Outcome): boolean {
  if (outcome.status === "skipped") return false;
  if (check.at !== null && check.status !== null && at <= check.at) {
    const worse = severityOf(outcome.status) - severityOf(check.status) || (outcome.failed ?? 0) - (check.failed ?? 0);
    if (at < check.at || worse <= 0) return false;
  }
  check.at = at;
  check.status = outcome.status;
  check.passed = outcome.passed ?? null;
  check.failed = outcome.failed ?? null;
  check.message = outcome.message ?? null;
  return true;
}

export interface CheckStanding {
  /** Null until it has run. */
  status: Status | null;
  /** When that status was last confirmed. */
  at: number | null;
  retired: boolean;
  overdue: boolean;
  /** When time alone next changes this. */
  until: number;
}

/** How a check stands at a time. A retired check comes back if it is reported again. */
export function standingOf(check: CheckState, all: ChecksByName, policy: Policy, time: number): CheckStanding {
  const build = check.build === null ? undefined : all.get(check.build);
  let { status, at } = check;
  // A violation that stops a flow is reported without counts, and never as passing: only a later build speaks for it.
  const isViolation = status === "fail" && check.action === "fail" && check.failed === null;
  if (isViolation && build?.at != null && at !== null && build.at > at) {
    status = build.status === "pass" ? "pass" : "skipped";
    at = build.at;
  }
  let retiresAt = Infinity;
  for (const mark of [check.omittedAt, check.retiredAt, build?.omittedAt, policy.retiredAt]) {
    if (mark != null && mark >= (check.at ?? 0) && mark < retiresAt) retiresAt = mark;
  }
  if (retiresAt <= time) return { status, at, retired: true, overdue: false, until: Infinity };
  const overdueAt = at === null ? Infinity : at + intervalOf(policy);
  const overdue = overdueAt <= time;
  return { status, at, retired: false, overdue, until: overdue ? retiresAt : Math.min(retiresAt, overdueAt) };
}
