import type { FindConnection } from "@/lib/model/connection";
import type { Contract } from "@/lib/model/contract/schema";
import type { Mark } from "@/lib/model/marks";
import type { Checked } from "./check-delivery";
import type { Subject } from "./duckdb/evaluate";
import type { SessionOptions } from "./duckdb/session";

export interface Finished extends Checked {
  rowsFile?: string;
  publishedTo?: string;
  mark?: Mark;
}

export interface CheckRequest extends Pick<SessionOptions, "limits" | "onProgress"> {
  contract: Contract;
  version: string;
  /** The folder that the contract's paths are relative to. */
  base: string;
  /** Absolute paths, in place of the contract's source and target. */
  input?: string;
  out?: string;
  delivery?: string;
  dryRun?: boolean;
  findConnection: FindConnection;
  /** For a table: a value of its partition column, or COLUMN=VALUE. */
  partition?: string;
  /** For a table: all of it, though the contract takes a part. */
  allRows?: boolean;
  /** For an incremental table: take every row as new, or go on from the mark whatever became of the rows before it. */
  startAt?: "first" | "mark";
  /** The value of the last `mark` with this key. */
  findMark?(key: string): Promise<string | undefined>;
  /** The scheduler's task, whose later attempts take the same new rows again. */
  task?: string;
  /** Cancels what is running in a warehouse. */
  signal?: AbortSignal;
  /** Remembers which deliveries were judged, when there is no target to keep that in. */
  memoryFile: string;
  /** Gives a new file for a run's quarantined rows. Without it they are not collected. */
  newRowsFile?(): string;
  /** Called once a run's outputs are in place, and before it is remembered as done. */
  onChecked(finished: Finished): Promise<void>;
}

/** What is the same for every delivery of one check. `files` are those of all the deliveries. */
export type Feed = Omit<Subject, "delivery" | "published" | "isNewest">;
