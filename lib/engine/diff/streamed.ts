// Brings a warehouse's table into DuckDB, with every digit.
import type { Session } from "@/lib/engine/duckdb/session";
import { stagePages } from "@/lib/engine/warehouse/stage";
import type { Cell, Warehouse, WarehouseColumn } from "@/lib/engine/warehouse/warehouse";
import { counted } from "@/lib/model/format";
import { isFloat, isSingleFloat, type SideColumn } from "./columns";
import { LOCAL } from "./dialects";
import { instantFromText, numberFromText } from "./from-text";
import { rowsOf, type Side } from "./side";

/** Decimals and times stay text at first, since DuckDB's types cannot hold all that another engine's can. */
function familyFor(column: SideColumn): WarehouseColumn["family"] {
  if (column.kind === "boolean") return "boolean";
  if (column.kind !== "number") return "text";
  if (isFloat(column)) return "float";
  return /int/.test(column.storage) ? "integer" : "text";
}

/** A connector spells these kinds alike for every engine. */
function selected({ kind, value, text }: SideColumn): string {
  return kind === "number" || kind === "instant" || kind === "boolean" ? value : text;
}

async function asStaged(session: Session, table: string, column: SideColumn, cell: string): Promise<SideColumn> {
  const family = familyFor(column);
  const staged = { ...column, value: cell, text: cell, storage: "varchar" };
  if (family === "text") {
    if (column.kind === "number") return numberFromText(session, table, staged);
    return column.kind === "instant" ? instantFromText(session, table, staged, column.storage) : staged;
  }
  const floatStorage = isSingleFloat(column.storage) ? "real" : "double";
  const storage = family === "float" ? floatStorage : family === "integer" ? "bigint" : "boolean";
  const value = `CAST(${cell} AS ${storage})`;
  return { ...column, value, storage, text: LOCAL.asText(value) };
}

/** Only the `wanted` columns travel. The others keep their names and types, for the schema. */
export async function streamTable(
  session: Session,
  warehouse: Warehouse,
  side: Side,
  label: string,
  wanted: Set<string>,
): Promise<Side> {
  const sent = side.columns.filter(({ name }) => wanted.has(name));
  async function* pages(): AsyncIterable<Cell[][]> {
    let rows = 0;
    session.announce(`Reading ${label}`);
    for await (const page of warehouse.stream(`SELECT ${sent.map(selected).join(", ")} FROM ${rowsOf(side)}`)) {
      rows += page.length;
      session.announce(`Reading ${label}: ${counted(rows, "row")}`);
      yield page;
    }
  }
  const cells = sent.map((column, index) => ({
    name: `s${index}`,
    storage: column.storage,
    family: familyFor(column),
  }));
  const from = await stagePages(session, cells, pages());
  const columns: SideColumn[] = [];
  for (const column of side.columns)
    columns.push(wanted.has(column.name) ? await asStaged(session, from, column, `s${sent.indexOf(column)}`) : column);
  return { from, columns };
}
