// The few pieces of SQL that differ between the stores. Lists travel as one JSON value, which has no limit on
// parameters and is many times quicker than `createMany`.
import { store } from "./current";
import { literal, type Statement, sql } from "./statement";

const POSTGRES_TYPES = { int: "integer", float: "double precision", text: "text", bool: "boolean" } as const;

type ColumnType = keyof typeof POSTGRES_TYPES;
/** Names the fields of a row to send, and their types. */
export type Columns<Row> = { readonly [Name in keyof Row]?: ColumnType };

function onSqlite(): boolean {
  return store().provider === "sqlite";
}

function elements(list: unknown[]): Statement {
  const json = JSON.stringify(list);
  if (onSqlite()) return sql`json_each(${json})`;
  // Without the limit PostgreSQL expects 100, and scans a whole table to find one row.
  return sql`(SELECT value FROM jsonb_array_elements(CAST(${json} AS jsonb)) LIMIT ${list.length}) AS elements`;
}

/** For `IN`. */
export function idList(ids: Iterable<number>): Statement {
  return sql`(SELECT CAST(value AS integer) FROM ${elements([...ids])})`;
}

/** For `IN`. */
export function textList(texts: Iterable<string>): Statement {
  const value = literal(onSqlite() ? "value" : "value #>> '{}'");
  return sql`(SELECT ${value} FROM ${elements([...texts])})`;
}

/** A query that gives these rows. It ends in WHERE so that SQLite can parse an ON CONFLICT after it. */
export function selectRows<Row>(columns: Columns<Row>, rows: readonly Row[]): Statement {
  const names = Object.keys(columns) as (keyof Row & string)[];
  // A third of a run's columns are often empty in every row, and each value that is sent has to be picked out again.
  const sent = names.filter((name) => rows.some((row) => (row[name] ?? null) !== null));
  const fields = names.map((name) => {
    const index = sent.indexOf(name);
    const value = index < 0 ? "NULL" : onSqlite() ? `value->>'$[${index}]'` : `value->>${index}`;
    return `${onSqlite() ? value : `CAST(${value} AS ${POSTGRES_TYPES[columns[name] as ColumnType]})`} AS "${name}"`;
  });
  const tuples = rows.map((row) => {
    const values = new Array<unknown>(sent.length);
    for (let index = 0; index < sent.length; index++) values[index] = row[sent[index] as keyof Row];
    return values;
  });
  return sql`SELECT ${literal(fields.join(", "))} FROM ${elements(tuples)} WHERE true`;
}

/** An aggregate that gives the named columns of every row as the text of one JSON list of lists. */
export function packedRows(names: readonly string[]): Statement {
  const fields = names.map((name) => `"${name}"`).join(", ");
  if (onSqlite()) return literal(`json_group_array(json_array(${fields}))`);
  return literal(`CAST(coalesce(json_agg(json_build_array(${fields})), '[]') AS text)`);
}

/** Exact and case-sensitive on both stores, unlike LIKE. */
export function contains(column: Statement, text: string): Statement {
  return sql`${literal(onSqlite() ? "instr" : "strpos")}(${column}, ${text}) > 0`;
}
