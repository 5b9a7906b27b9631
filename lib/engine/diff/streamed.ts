// Brings a warehouse's table into DuckDB, with every digit.
import type { Session } from "@/lib/engine/duckdb/session";
import { stagePages } from "@/lib/engine/warehouse/stage";
import type { Warehouse, WarehouseColumn } from "@/lib/engine/warehouse/warehouse";
import { counted } from "@/lib/model/format";
import { isFloat, isSingleFloat, type SideColumn } from "./columns";
import { type CopiedColumn, stageCopy } from "./copy";
import { LOCAL } from "./dialects";
import { instantFromText, instantStorage, numberFromText } from "./from-text";
import { rowsOf, type Side } from "./side";

export interface Transfer {
  warehouse: Warehouse;
  side: Side;
  label: string;
  /** The columns that travel. The others keep their names and types, for the schema. */
  wanted: Set<string>;
  /** Both sides are read at once, but the session runs one statement at a time: it is free when this settles. */
  turn?: Promise<unknown>;
}

const FAMILIES: Record<string, WarehouseColumn["family"]> = {
  boolean: "boolean",
  bigint: "integer",
  real: "float",
  double: "float",
};

/** Decimals stay text at first, as do times that may be finer than DuckDB's, since its types cannot hold them all. */
function storageFor(column: SideColumn, { engine }: Warehouse): string {
  const { kind, storage } = column;
  if (kind === "instant" && engine === "postgresql") return instantStorage(storage);
  if (kind !== "number") return kind === "boolean" ? "boolean" : "varchar";
  if (isFloat(column)) return isSingleFloat(storage) ? "real" : "double";
  return /int/.test(storage) ? "bigint" : "varchar";
}

/** These kinds arrive in a spelling that DuckDB reads, from every engine. */
function selected({ kind, value, text }: SideColumn): string {
  return kind === "number" || kind === "instant" || kind === "boolean" ? value : text;
}

async function asStaged(
  session: Session,
  table: string,
  column: SideColumn,
  { name, storage }: CopiedColumn,
): Promise<SideColumn> {
  const value = `CAST(${name} AS ${storage})`;
  const staged = { ...column, value, storage, text: LOCAL.asText(value) };
  if (storage !== "varchar") return staged;
  if (column.kind === "number") return numberFromText(session, table, staged);
  return column.kind === "instant" ? instantFromText(session, table, staged, column.storage) : staged;
}

function countLines(text: string): number {
  let lines = 0;
  for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) lines++;
  return lines;
}

export async function streamTable(session: Session, { warehouse, side, label, wanted, turn }: Transfer): Promise<Side> {
  async function* watched<Page>(pages: AsyncIterable<Page>, countRows: (page: Page) => number): AsyncIterable<Page> {
    let rows = 0;
    session.announce(`Reading ${label}`);
    for await (const page of pages) {
      rows += countRows(page);
      session.announce(`Reading ${label}: ${counted(rows, "row")}`);
      yield page;
    }
    // Its session holds the table's locks.
    await warehouse.close();
    await turn;
  }
  const sent = side.columns.filter(({ name }) => wanted.has(name));
  const cells = sent.map((column, index) => ({ name: `s${index}`, storage: storageFor(column, warehouse) }));
  const values = `${sent.map(selected).join(", ")} FROM ${rowsOf(side)}`;
  const from = warehouse.copy
    ? await stageCopy(session, cells, watched(warehouse.copy(`SELECT '', ${values}`), countLines))
    : await stagePages(
        session,
        cells.map((cell) => ({ ...cell, family: FAMILIES[cell.storage] ?? "text" })),
        watched(warehouse.stream(`SELECT ${values}`), (page) => page.length),
      );
  const columns: SideColumn[] = [];
  for (const column of side.columns) {
    const cell = cells[sent.indexOf(column)];
    columns.push(cell ? await asStaged(session, from, column, cell) : column);
  }
  return { from, columns };
}
