import type pg from "pg";
import { to as copyTo } from "pg-copy-streams";
import { quoted, type Table } from "./catalog";
import type { Snapshot } from "./stores";

/** A role's usual limits are not meant for work as long as this. */
export const NO_TIME_LIMITS = "SET statement_timeout = 0; SET idle_in_transaction_session_timeout = 0";

function fieldOf({ name, type }: Table["columns"][number]): string {
  const column = quoted(name);
  if (type === "BOOLEAN") return `${column}::integer`;
  if (type !== "REAL") return column;
  // SQLite can misread the shortest digits of a double by one bit, and reads 21 of them right.
  return `CASE WHEN ${column} = trunc(${column}) AND abs(${column}) < 1e18 THEN to_json(${column}::bigint)
    ELSE to_char(${column}, '9.99999999999999999999EEEE')::json END`;
}

export async function readMigrations(client: pg.Client): Promise<string[]> {
  const found = await client.query(
    "SELECT 1 FROM pg_tables WHERE schemaname = current_schema() AND tablename = 'Migration'",
  );
  if (found.rowCount === 0) return [];
  return (await client.query<{ name: string }>(`SELECT name FROM "Migration" ORDER BY name`)).rows.map(
    ({ name }) => name,
  );
}

export async function snapshotOfPostgresql(client: pg.Client): Promise<Snapshot> {
  await client.query(`${NO_TIME_LIMITS}; BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY`);
  return {
    migrations: await readMigrations(client),
    async lastId({ name, counter }): Promise<number | null> {
      const last = "SELECT pg_sequence_last_value(pg_get_serial_sequence($1, $2))::integer AS id";
      return (await client.query<{ id: number | null }>(last, [quoted(name), counter])).rows[0]?.id ?? null;
    },
    rows({ name, columns }): AsyncIterable<Buffer> {
      const lines = `SELECT json_build_array(${columns.map(fieldOf).join(", ")}) FROM ${quoted(name)}`;
      // JSON holds neither of these characters, so nothing is quoted or escaped again.
      return client.query(copyTo(`COPY (${lines}) TO STDOUT (FORMAT csv, QUOTE E'\\x01', DELIMITER E'\\x02')`));
    },
  };
}
