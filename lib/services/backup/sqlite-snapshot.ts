import type Database from "libsql";
import { quoted, type Table } from "./catalog";
import type { Snapshot } from "./stores";

const CHUNK_LENGTH = 2 ** 18;

function fieldOf({ name, type }: Table["columns"][number]): string {
  const column = quoted(name);
  if (type !== "REAL") return column;
  // SQLite's JSON rounds a double to 15 digits.
  return `CASE WHEN ${column} = CAST(${column} AS integer) OR ${column} IS NULL THEN CAST(${column} AS integer)
    ELSE json(printf('%!.20e', ${column})) END`;
}

/** Nothing else may write to the connection's file. */
export function snapshotOfSqlite(connection: Database.Database): Snapshot {
  const read = <Value>(query: string, ...values: string[]): Value[] =>
    (connection.prepare(query).raw().all(values) as [Value][]).flat() as Value[];
  const isOurs = read("SELECT name FROM sqlite_schema WHERE name = 'Migration'").length > 0;
  return {
    migrations: isOurs ? read(`SELECT name FROM "Migration" ORDER BY name`) : [],
    lastId: async ({ name }) => read<number>("SELECT seq FROM sqlite_sequence WHERE name = ?", name)[0] ?? null,
    *rows({ name, columns }) {
      const statement = connection.prepare(
        `SELECT json_array(${columns.map(fieldOf).join(", ")}) FROM ${quoted(name)}`,
      );
      let lines = "";
      for (const [line] of statement.raw().iterate() as Iterable<[string]>) {
        lines += `${line}\n`;
        if (lines.length < CHUNK_LENGTH) continue;
        yield lines;
        lines = "";
      }
      yield lines;
    },
  };
}
