// What Sluice needs of a SQL engine on another machine.
import type { PlannedColumn } from "@/lib/engine/plan";
import type { WarehouseEngine } from "@/lib/model/connection";
import { SluiceError } from "@/lib/model/errors";
import type { WarehouseDialect } from "./dialects/dialect";

/**
 * A value as text, so that no digit is lost. Booleans are true or false, dates and times are ISO 8601 (with an offset
 * where the type has a zone, and no zeros ending a fraction), floats are as JavaScript writes them (NaN and Infinity
 * too), and bytes are hexadecimal after `\x`.
 */
export type Cell = string | null;

export interface WarehouseColumn extends Pick<PlannedColumn, "family"> {
  name: string;
  /** Its type as the engine's SQL spells it, in lower case: `numeric(12,2)`, `timestamp(3) with time zone`. */
  storage: string;
}

export interface WarehouseOptions {
  /** For each statement. Past it, the statement is cancelled in the engine. */
  timeoutMs: number;
  /** The session's, for times without an offset. */
  timezone: string;
  /** Unless set, nothing can be changed through it. */
  writable?: boolean;
  /** On PostgreSQL, which otherwise reads one snapshot: each statement sees the present, waits 2 s at most for a lock, and keeps none. */
  momentary?: boolean;
  /** Cancels what is running, in the engine too. */
  signal?: AbortSignal;
}

/** One session, which runs one statement at a time. A statement that fails leaves it usable. */
export interface Warehouse {
  /** The connection's. */
  readonly name: string;
  readonly engine: WarehouseEngine;
  readonly dialect: WarehouseDialect;
  /** Runs one statement whose answer is small. */
  query(sql: string): Promise<Cell[][]>;
  /** Runs one SELECT, and gives its rows in pages and in bounded memory. Leaving the loop early cancels it. */
  stream(select: string): AsyncIterable<Cell[][]>;
  /** PostgreSQL only. Like `stream`, as whole lines in COPY's text format, for a reader that parses them itself. */
  copy?(select: string): AsyncIterable<string>;
  /** The columns of a SELECT, which is not run. */
  describe(select: string): Promise<WarehouseColumn[]>;
  close(): Promise<void>;
}

/** `statement` is the SQL's own fault, or a value's. `denied` is a lack of rights, and a refused sign-in is `down`. */
export type Trouble = "statement" | "denied" | "down" | "timeout" | "resources";

/** Its message names the cause, and quotes neither a secret nor a row's value. */
export class WarehouseError extends SluiceError {
  constructor(
    readonly trouble: Trouble,
    message: string,
  ) {
    super(trouble === "statement" || trouble === "denied" ? "invalid" : "unavailable", message);
  }
}

/** By its field, because the server and the pages are bundled apart and each has its own copy of the class. */
export function troubleOf(error: unknown): Trouble | undefined {
  return (error as Partial<WarehouseError> | undefined)?.trouble;
}
