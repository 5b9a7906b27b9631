// What a look finds out about a table, and what is kept for the next one.
import type { Status } from "@/lib/model/vocabulary";
import type { Column } from "./columns";
import type { CountMethod, TableKind } from "./vocabulary";

/** PostgreSQL's statistics of a table, summed over its partitions. */
export interface Counters {
  /** Differs once they have been reset. */
  epoch: string;
  oid: string;
  /** Differs after TRUNCATE, a rewrite or a change of partitions. */
  files: string;
  /** These three count what was rolled back too. */
  inserted: number;
  updated: number;
  deleted: number;
  /** Committed changes since the last ANALYZE. */
  modified: number;
  live: number;
  /** Runs of VACUUM and ANALYZE, each of which replaces `live` by an estimate. */
  upkeeps: number;
}

export interface Measure {
  rows: number | null;
  method: CountMethod;
  /** Where the count came from, or why there is none, in a sentence. */
  how: string;
  at: number;
  /** While the catalog gives the same, nothing has changed. Null where it cannot prove that. */
  proof: string | null;
  /** When the data last changed, and whether the engine gave that time. Otherwise it is that of the look. */
  changedAt: number | null;
  isCommitTime: boolean;
  /** From a scan. It differs whenever the rows do. */
  fingerprint?: string;
  counters?: Counters;
  scanMs?: number;
  timedOutAt?: number;
}

export interface Commit {
  at: number;
  rows: number | null;
}

export interface Described {
  name: string;
  kind: TableKind;
  /** Empty when the catalog would not say. */
  columns: Column[];
  description?: string;
}

/** A view's sources, by their full names, and a digest of the definition that they were read from. */
export interface Sources {
  names: string[];
  definition?: string;
}

export type Sight =
  | { type: "seen"; table: Described; sources?: Sources; measure: Measure; commits: Commit[] }
  | { type: "unreadable"; table: Described; sources?: Sources; because: string }
  /** It is locked or empty, as during a load, and so its look is put off. */
  | { type: "busy"; table: Described; because: string }
  | { type: "missing"; isConfirmed: boolean }
  | { type: "unreachable"; because: string };

export interface TableState {
  kind: TableKind;
  /** As people last accepted them, with those added since. */
  columns: Column[];
  /** As they are, while that differs. */
  present?: Column[];
  description?: string;
  sources?: Sources;
  measure?: Measure;
  /** What it held before it became empty. */
  emptiedFrom?: number;
  /** Why the last look could not read it. */
  problem?: string;
  missingSince?: number;
  /** Since when its looks have been put off. */
  busySince?: number;
  /** How often the monitors have been told that it is looked at. */
  everyMs?: number;
  /** When a look last made a run. */
  reportedAt: number;
  /** The last result of each check that it has, which is none while the schema is paused. */
  statuses: Record<string, Status>;
}
