// What the logs of Iceberg and Delta tables say. Both record upkeep, which changes no data.
import type { Commit, Measure } from "@/lib/model/schemas/state";
import type { Answer } from "./reader";

/** How many of a table's newest commits are read. */
export const LOG_LENGTH = 500;

/** Iceberg's summary of a snapshot, or the metrics of a Delta commit. */
export type Metrics = Record<string, string | undefined>;

export interface LogEntry {
  id: string;
  at: number;
  operation: string;
  metrics: Metrics;
}

const DELTA_WRITES =
  /^(WRITE|STREAMING UPDATE|MERGE|UPDATE|DELETE|TRUNCATE|RESTORE|COPY INTO|CLONE|CONVERT|(CREATE OR )?REPLACE TABLE.*|CREATE TABLE AS SELECT)$/;

/** For each operation, the metrics that count what it changed. An overwrite with nothing removes files. */
const DELTA_CHANGES: Record<string, string[]> = {
  MERGE: ["numTargetRowsInserted", "numTargetRowsUpdated", "numTargetRowsDeleted"],
  UPDATE: ["numUpdatedRows"],
  DELETE: ["numDeletedRows", "numRemovedFiles"],
  WRITE: ["numOutputRows", "numRemovedFiles"],
  "STREAMING UPDATE": ["numOutputRows", "numRemovedFiles"],
  "COPY INTO": ["numOutputRows"],
};

function changesDelta({ operation, metrics }: LogEntry): boolean {
  const counts = (DELTA_CHANGES[operation] ?? []).flatMap((name) => metrics[name] ?? []);
  return DELTA_WRITES.test(operation) && (counts.length === 0 || counts.some((count) => Number(count) > 0));
}

function changesIceberg({ operation, metrics }: LogEntry): boolean {
  const names = ["added-records", "deleted-records", "added-position-deletes", "added-equality-deletes"];
  return operation !== "replace" && names.some((name) => Number(metrics[name]) > 0);
}

/** With delete files, the total still holds the rows that they delete. */
function icebergRows({ metrics }: LogEntry): number | null {
  const total = metrics["total-records"];
  return total !== undefined && metrics["total-delete-files"] === "0" ? Number(total) : null;
}

/** The proof names the newest commit that changed data, so upkeep brings no scan. */
function readLog(writes: LogEntry[], commits: Commit[], before: Measure | undefined, whole: LogEntry[]): Answer {
  const last = writes.at(-1);
  // Where upkeep has pushed every write out of what was read, only the newest entry can vouch for the table.
  const voucher = last ?? whole.at(-1);
  const proof = voucher ? `${voucher.id} ${voucher.at}` : "empty";
  return { proof, commits, wasWritten: last !== undefined && before?.proof != null && before.proof !== proof };
}

/** Takes the current snapshot and its ancestors, oldest first. */
export function readIcebergLog(log: LogEntry[], before: Measure | undefined): Answer {
  const writes = log.filter(changesIceberg);
  const commits = writes.map((entry) => ({ at: entry.at, rows: icebergRows(entry) }));
  const current = log.at(-1);
  const rows = current ? icebergRows(current) : 0;
  const exact =
    rows === null ? undefined : { rows, how: "From the catalog: the total of its current Iceberg snapshot." };
  return { ...readLog(writes, commits, before, log), exact };
}

/** Takes entries oldest first. The log has no totals. */
export function readDeltaLog(log: LogEntry[], before: Measure | undefined): Answer {
  const writes = log.filter(changesDelta);
  const commits = writes.map(({ at }) => ({ at, rows: null }));
  return readLog(writes, commits, before, log);
}
