export const STATUSES = ["pass", "warn", "fail", "error", "skipped"] as const;
export type Status = (typeof STATUSES)[number];

export const ACTIONS = ["warn", "drop", "quarantine", "fail"] as const;
export type Action = (typeof ACTIONS)[number];

export const KINDS = [
  "validity",
  "uniqueness",
  "freshness",
  "completeness",
  "consistency",
  "accuracy",
  "build",
] as const;
export type Kind = (typeof KINDS)[number];

/** Worst first. */
export const HEALTHS = ["unhealthy", "unknown", "healthy", "unmonitored"] as const;
export type Health = (typeof HEALTHS)[number];
/** A retired dataset keeps its history, but is in no list or count. */
export type Standing = Health | "retired";

export const CONSUMER_TYPES = ["dashboard", "report", "model", "notebook", "application"] as const;
export type ConsumerType = (typeof CONSUMER_TYPES)[number];
export type NodeType = "dataset" | ConsumerType;

export const UPDATE_STATES = ["running", "completed", "failed", "canceled"] as const;
export type UpdateState = (typeof UPDATE_STATES)[number];

export const CLOSED_STATES = ["released", "superseded", "discarded", "expired"] as const;
export type ClosedState = (typeof CLOSED_STATES)[number];
export const LEDGER_STATES = ["pending", "releasing", ...CLOSED_STATES] as const;
export type LedgerState = (typeof LEDGER_STATES)[number];

/** `sample` rows belong to a stopped load: they are there to look at, and are never queued. */
export const QUARANTINE_STATES = [...LEDGER_STATES, "sample"] as const;
export type QuarantineState = (typeof QUARANTINE_STATES)[number];

/** Least to most: each role may do all that the ones before it may. */
export const ROLES = ["viewer", "editor", "steward", "admin"] as const;
export type Role = (typeof ROLES)[number];

const SEVERITY: Record<Status, number> = { skipped: 0, pass: 1, warn: 2, error: 3, fail: 4 };

export function severityOf(status: Status): number {
  return SEVERITY[status];
}

export function worseStatus(a: Status, b: Status): Status {
  return SEVERITY[b] > SEVERITY[a] ? b : a;
}
