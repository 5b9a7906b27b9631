// What taking and restoring a backup need of each store.
import type { Table } from "./catalog";

/** A store as it was at one moment. */
export interface Snapshot {
  /** Those that it has had. None if Sluice has never used it. */
  migrations: string[];
  lastId(table: Table): Promise<number | null>;
  /** A JSON list for each row, on a line of its own. Booleans are 0 and 1, and every double keeps all its digits. */
  rows(table: Table): AsyncIterable<string | Buffer> | Iterable<string>;
}

/** A new store that takes the old one's place at `commit`, or never. No server can use either meanwhile. */
export interface Replacement {
  /** The old store's tables that have rows. Undefined if it is too damaged to say. */
  used: string[] | undefined;
  /** Begins the new store, which is empty. */
  begin(): Promise<void>;
  migrate(name: string): Promise<void>;
  load(table: Table, lastId: number | null, lines: AsyncIterable<string>): Promise<void>;
  commit(): Promise<void>;
}
