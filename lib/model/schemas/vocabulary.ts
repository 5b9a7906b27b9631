import { type Query, withQuery } from "@/lib/model/links";
import { DAY, HOUR, MINUTE } from "@/lib/model/time";

export const TABLE_KINDS = ["table", "materialized view", "view", "foreign table"] as const;
export type TableKind = (typeof TABLE_KINDS)[number];

/** Reading one of these runs a query whose cost no catalog tells. */
export function isVirtual(kind: TableKind): boolean {
  return kind === "view" || kind === "foreign table";
}

/** Where a row count came from. */
export const COUNT_METHODS = ["catalog", "scan", "estimate", "none"] as const;
export type CountMethod = (typeof COUNT_METHODS)[number];

export const TABLE_FINDINGS = ["columns", "dropped"] as const;
export type TableFinding = (typeof TABLE_FINDINGS)[number];

export const EXISTS = "table_exists";
export const ROW_COUNT = "row_count_known";
export const COLUMNS = "columns_kept";

export const SCHEMA_LIMITS = {
  /** For each statement. */
  timeoutMs: MINUTE,
  /** A table whose scan ran out of time is left alone for this long. */
  restAfterTimeout: 7 * DAY,
  /** An unchanged table gets a run this often, so that its checks are not overdue and its chart has every day. */
  heartbeat: DAY,
  /** A missing table or a silent engine is looked at again after this, and only then reported. */
  confirmAfter: MINUTE,
  retryAfter: 5 * MINUTE,
  /** A table whose looks have been put off for this long is reported as unreadable. */
  longestBusy: 3 * HOUR,
  retireAfter: 3 * DAY,
  /** Of a table's own log, one commit for each of these periods is kept, and this many at most. */
  commitPeriod: HOUR,
  commits: 60,
} as const;

export const SCHEMA_JOB = "schemas";

export function schemaLink(id: number, query?: Query): string {
  return withQuery(`/schemas/${id}`, query);
}

export function schemaApiPath(id: number, rest = ""): string {
  return `/api/v1/schemas/${id}${rest}`;
}
