// Rows of a quarantine table that a pipeline keeps itself, as an import or a pull gives them to the store.
import type { QuarantinedRow } from "@/lib/model/report";

export interface TableRow extends QuarantinedRow {
  /** When it was quarantined. */
  at: number;
  /** It is known already if any of these is. A third leaves its time out: known by that alone, it was quarantined again. */
  keys: string[];
  /** It counts in its load, and the queue has it from an earlier one. */
  isRepeat?: boolean;
  /** The run that it names, where the tool records one. */
  run?: string;
}

/** One transaction's worth. */
export interface TableRows {
  dataset: string;
  rows: TableRow[];
  /** Set on the last piece of a reading: the times for which the table has no other rows. */
  read?: { from: number; until: number; takenAt?: number };
  /** What the next pull is to be told. */
  memory?: string;
}

/** The check that is in error while a contract's quarantine table cannot be read. */
export const TABLE_CHECK = "quarantine_table";

/** How the ids of the runs that DQX's summary metrics give begin. */
export const SUMMARY_PREFIX = "dqx/";

export function summaryPrefixOf(run: string): string {
  return `${SUMMARY_PREFIX}${run}/`;
}

/** Where a reason that is a struct may have its rule's name. */
export const REASON_KEYS = ["name", "rule", "rule_name", "check", "check_name", "expectation", "reason", "code"];

/** How the ids of the runs that Sluice keeps for a quarantine table's rows begin. */
export const OWN_PREFIX = "quarantine/";

/** Whether a run only holds rows for which no load has been reported. */
export function isWaitingRun({ id, status }: { id: string; status: string | null }): boolean {
  return id.startsWith(OWN_PREFIX) && status === "skipped";
}
