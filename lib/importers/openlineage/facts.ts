import type { CheckResult, DeclaredConsumer } from "@/lib/model/report";

export const EVENT_TYPES = ["START", "RUNNING", "OTHER", "COMPLETE", "ABORT", "FAIL"] as const;

export interface Naming {
  name: string;
  shortName?: string;
}

export interface ColumnSource extends Naming {
  /** `to` is `*` for a column that shapes every row. */
  columns: [from: string, to: string, indirect: boolean][];
}

/** What one event says of one dataset. */
export interface DatasetFact extends Naming {
  /** From TABLE symlinks. */
  tables?: Naming[];
  /** From LOCATION symlinks. */
  locations?: string[];
  owner?: string;
  description?: string;
  dropped?: boolean;
  written?: number;
  total?: number;
  checks?: CheckResult[];
  sources?: ColumnSource[];
  consumers?: DeclaredConsumer[];
}

/** What is kept of one event. */
export interface LineageFact {
  at: number;
  type?: (typeof EVENT_TYPES)[number];
  job: string;
  /** The outermost run that this one is part of. */
  parent?: { job: string; run: string };
  jobOwner?: string;
  errorClass?: string;
  /** From the `test` facet, which names no dataset. */
  tests?: CheckResult[];
  inputs: DatasetFact[];
  outputs: DatasetFact[];
}
