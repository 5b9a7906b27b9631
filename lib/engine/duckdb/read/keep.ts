// Keeps rows in a table, numbered in the order that they came.
import type { Session } from "@/lib/engine/duckdb/session";
import { quoteName } from "@/lib/engine/sql";
import { chunksOf } from "@/lib/model/collections";
import { ROW } from "./table";

export interface Kept {
  /** Has ROW, from 0, and the columns. */
  relation: string;
  rows: number;
}

/**
 * To keep the order, DuckDB sets 4 MiB aside for each column on each thread, and so fills a wide table on one thread.
 * It counts a struct as one column, and the 512 KiB that this leaves for each field are enough.
 */
const MOST_LOOSE_COLUMNS = 32;
const FIELDS = 8;

/** Replaces `table`. Columns are stored by position, since one called `rowid` would hide DuckDB's own. */
export async function keepRows(session: Session, table: string, names: string[], select: string): Promise<Kept> {
  const columns = names.map((name, index) => ({ name: quoteName(name), field: `c${index}` }));
  const isPacked = columns.length > MOST_LOOSE_COLUMNS;
  const stored = isPacked
    ? chunksOf(columns, FIELDS).map(
        (some, index) => `{${some.map(({ name, field }) => `${field}: ${name}`)}} AS s${index}`,
      )
    : columns.map(({ name, field }) => `${name} AS ${field}`);
  const named = columns.map(
    ({ name, field }, index) => `${isPacked ? `s${Math.floor(index / FIELDS)}.` : ""}${field} AS ${name}`,
  );
  await session.run(`DROP TABLE IF EXISTS ${table}`);
  const rows = await session.runInOrder(`CREATE TEMP TABLE ${table} AS SELECT ${stored.join(", ")} FROM (${select})`);
  return { relation: `(SELECT rowid AS ${ROW}, ${named.join(", ")} FROM ${table})`, rows };
}
