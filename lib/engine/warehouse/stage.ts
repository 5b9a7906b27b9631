// Brings rows from a warehouse into DuckDB. They pass through a file, so memory does not grow with their number.
import { createWriteStream, rmSync } from "node:fs";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { TIMESTAMP } from "@/lib/engine/duckdb/dialect";
import type { Session } from "@/lib/engine/duckdb/session";
import { quoteName, quoteText } from "@/lib/engine/sql";
import type { Cell, Warehouse, WarehouseColumn } from "./warehouse";

const MOST_DIGITS = 38;

const STORAGES: Record<Exclude<WarehouseColumn["family"], "decimal">, string> = {
  text: "VARCHAR",
  integer: "BIGINT",
  float: "DOUBLE",
  boolean: "BOOLEAN",
  date: "DATE",
  timestamp: TIMESTAMP,
  other: "VARCHAR",
};

/** From the values, since PostgreSQL's numeric need not state its places, and may hold NaN or over 38 digits. */
async function decimalStorage(session: Session, from: string, text: string): Promise<string> {
  const { whole, places, isOdd } = await session.row<{ whole: number; places: number; isOdd: boolean | null }>(`
    SELECT coalesce(max(length(split_part(${text}, '.', 1))), 0) AS whole, bool_or(regexp_matches(${text}, '[nN]')) AS "isOdd",
      coalesce(max(length(split_part(${text}, '.', 2))), 0) AS places FROM ${from}`);
  return isOdd || whole > MOST_DIGITS ? "DOUBLE" : `DECIMAL(${MOST_DIGITS},${Math.min(places, MOST_DIGITS - whole)})`;
}

/** Gives the name of a table that has the columns, each with the nearest of DuckDB's types. */
export async function stagePages(
  session: Session,
  columns: WarehouseColumn[],
  pages: AsyncIterable<Cell[][]>,
): Promise<string> {
  const table = session.newName("staged");
  const file = join(session.scratch, `${table}.jsonl`);
  await pipeline(async function* () {
    for await (const page of pages) yield page.map((row) => `${JSON.stringify(row)}\n`).join("");
  }, createWriteStream(file));
  const from = `read_json(${quoteText(file)}, format = 'newline_delimited', records = false, columns = { cells: 'VARCHAR[]' })`;
  const values: string[] = [];
  for (const [index, { name, family }] of columns.entries()) {
    const text = `cells[${index + 1}]`;
    const storage = family === "decimal" ? await decimalStorage(session, from, text) : STORAGES[family];
    values.push(`CAST(${text} AS ${storage}) AS ${quoteName(name)}`);
  }
  await session.run(`CREATE TEMP TABLE ${table} AS SELECT ${values.join(", ")} FROM ${from}`);
  rmSync(file);
  return table;
}

export async function stageSelect(session: Session, warehouse: Warehouse, select: string): Promise<string> {
  return stagePages(session, await warehouse.describe(select), warehouse.stream(select));
}
