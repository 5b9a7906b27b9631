import type { Db } from "./current";
import { type Columns, packedRows, selectRows } from "./dialect";
import { literal, NOTHING, type Statement, sql } from "./statement";

function quoted(names: string[]): string {
  return names.map((name) => `"${name}"`).join(", ");
}

/** `ON CONFLICT` for an upsert. `assign` gives each column's new value from the stored one and the sent one. */
export function onConflict(
  table: string,
  key: string[],
  columns: string[],
  assign: (stored: string, sent: string) => string = (_stored, sent) => sent,
): Statement {
  const assignments = columns.map((name) => `"${name}" = ${assign(`"${table}"."${name}"`, `excluded."${name}"`)}`);
  return literal(`ON CONFLICT (${quoted(key)}) DO UPDATE SET ${assignments.join(", ")}`);
}

export const IGNORE_KNOWN = literal("ON CONFLICT DO NOTHING");

function insertion<Row>(table: string, columns: Columns<Row>, rows: readonly Row[], tail: Statement): Statement {
  return sql`INSERT INTO ${literal(`"${table}" (${quoted(Object.keys(columns))})`)} ${selectRows(columns, rows)} ${tail}`;
}

/** Gives the number of rows written. */
export async function insertRows<Row>(
  db: Db,
  table: string,
  columns: Columns<Row>,
  rows: readonly Row[],
  conflict: Statement = NOTHING,
): Promise<number> {
  return rows.length === 0 ? 0 : db.execute(insertion(table, columns, rows, conflict));
}

/** Gives the new rows' ids, in the order of `rows`. */
export async function insertForIds<Row>(
  db: Db,
  table: string,
  columns: Columns<Row>,
  rows: readonly Row[],
): Promise<number[]> {
  if (rows.length === 0) return [];
  const inserted = await db.query<{ id: number }>(insertion(table, columns, rows, literal("RETURNING id")));
  // Ids are given out in row order, though RETURNING promises no order of its own.
  return inserted.map((row) => row.id).sort((a, b) => a - b);
}

/** Sets the named columns of each row, found by its id. */
export async function updateRows<Row extends { id: number }>(
  db: Db,
  table: string,
  columns: Columns<Row>,
  rows: readonly Row[],
): Promise<void> {
  if (rows.length === 0) return;
  const assignments = Object.keys(columns).map((name) => `"${name}" = sent."${name}"`);
  await db.execute(sql`
    UPDATE ${literal(`"${table}" SET ${assignments.join(", ")}`)}
    FROM (${selectRows({ id: "int", ...columns }, rows)}) AS sent WHERE ${literal(`"${table}"`)}.id = sent.id`);
}

/**
 * Reads thousands of rows, in no order, in under half the time of `query`. `from` is the statement from its FROM on.
 * Numbers keep 15 digits, which suits counts and times but not rates, and the stores disagree on booleans.
 */
export async function readTuples<Tuple = unknown[]>(
  db: Db,
  names: readonly string[],
  from: Statement,
): Promise<Tuple[]> {
  return JSON.parse(await db.queryText(sql`SELECT ${packedRows(names)} AS "text" ${from}`));
}

/** The same, as objects. */
export async function readRows<Row>(db: Db, names: (keyof Row & string)[], from: Statement): Promise<Row[]> {
  const blank = Object.fromEntries(names.map((name) => [name, null]));
  return (await readTuples(db, names, from)).map((values) => {
    const row: Record<string, unknown> = { ...blank };
    for (let index = 0; index < names.length; index++) row[names[index] as string] = values[index];
    return row as Row;
  });
}
