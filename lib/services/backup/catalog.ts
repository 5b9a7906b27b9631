import Database from "libsql";
import { MIGRATION_TABLE, migrationScript } from "@/lib/platform/store/migrate";

export interface Table {
  name: string;
  columns: { name: string; type: string }[];
  /** The column whose values the store gives out. */
  counter: string | undefined;
}

export const quoted = (name: string): string => `"${name}"`;

export function columnList({ columns }: Table): string {
  return columns.map(({ name }) => quoted(name)).join(", ");
}

/**
 * The tables that these migrations make, each after those that it refers to. They are read from a store made in memory,
 * which serves for PostgreSQL too and leaves out any other program's tables there.
 */
export function tablesAfter(migrations: string[]): Table[] {
  const model = new Database(":memory:");
  const read = <Row>(query: string, ...values: string[]): Row[] => model.prepare(query).all(values) as Row[];
  model.exec(MIGRATION_TABLE);
  for (const name of migrations) model.exec(migrationScript("sqlite", name));
  const made = read<{ name: string; sql: string }>(
    "SELECT name, sql FROM sqlite_schema WHERE type = 'table' AND name NOT IN ('Migration', 'sqlite_sequence') ORDER BY name",
  );
  const tables = new Map<string, Table>();
  function add(name: string): void {
    if (tables.has(name)) return;
    const parents = read<{ table: string }>(`SELECT "table" FROM pragma_foreign_key_list(?)`, name);
    for (const { table } of parents) if (table !== name) add(table);
    const columns = read<Table["columns"][number] & { pk: number }>(
      "SELECT name, type, pk FROM pragma_table_info(?)",
      name,
    );
    const isCounted = made.some((table) => table.name === name && table.sql.includes("AUTOINCREMENT"));
    tables.set(name, { name, columns, counter: isCounted ? columns.find(({ pk }) => pk)?.name : undefined });
  }
  for (const { name } of made) add(name);
  model.close();
  return [...tables.values()];
}
