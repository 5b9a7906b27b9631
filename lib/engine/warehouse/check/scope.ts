// Which of a table's rows a run takes: all, one partition, or those added since the last run.
import { hash } from "node:crypto";
import { columnIn, noSuchColumn } from "@/lib/engine/duckdb/read/table";
import { literalFor, mayShowUnder } from "@/lib/engine/plan";
import type { CheckRequest } from "@/lib/engine/request";
import type { Warehouse } from "@/lib/engine/warehouse/warehouse";
import { modeOf } from "@/lib/model/contract/schema";
import type { TableSource } from "@/lib/model/contract/source";
import { SluiceError } from "@/lib/model/errors";
import { counted } from "@/lib/model/format";
import type { Mark } from "@/lib/model/marks";
import { DAY } from "@/lib/model/time";
import type { RemoteTable, TypedColumn } from "./table";

export interface Scope {
  /** About the stored rows. Unset for the whole table. */
  where?: string;
  /** The rows outside it whose keys are taken. */
  others?: string;
  delivery?: string;
  /** For people, where it is only a part of the table: "day 2026-03-16". */
  words?: string;
  /** Where the next run starts. Rows stay in scope until they pass, or that run would be green for not looking. */
  markAs?(passed: boolean): Mark;
}

export interface Choice extends Pick<CheckRequest, "contract" | "partition" | "allRows" | "findMark"> {
  /** Take the rows that the last run took, and not those after them. */
  again?: boolean;
}

/** The rows after the first value, up to and with the second. */
type Range = [after: string | null, upTo: string | null];

function scopeColumn(table: RemoteTable, name: string): TypedColumn {
  const column = columnIn(table, name);
  if (!column) throw new SluiceError("invalid", noSuchColumn(table, name));
  return column;
}

/** Text keeps the column's own collation, by which its index and its greatest value go. */
function literalOf({ dialect }: RemoteTable, column: TypedColumn, value: string): string {
  return column.family === "text" ? dialect.quoteText(value) : literalFor(column, value, dialect);
}

async function partitionScope(
  warehouse: Warehouse,
  table: RemoteTable,
  source: TableSource,
  choice: Choice,
): Promise<Scope> {
  const [, named, given = choice.partition] = /^([^=]+)=(.*)$/s.exec(choice.partition ?? "") ?? [];
  const name = named?.trim() ?? source.partition;
  if (!name) throw new SluiceError("invalid", "Name the column: --partition COLUMN=VALUE, or set source.partition.");
  const column = scopeColumn(table, name);
  const isTime = column.family === "timestamp";
  const newest = isTime ? `CAST(max(${column.value}) AS date)` : `max(${column.value})`;
  const value = given?.trim() ?? (await warehouse.query(`SELECT ${newest} FROM ${table.from}`))[0]?.[0];
  if (value == null) return {};
  const start = literalOf(table, column, value);
  const day = isTime && /^\d{4}-\d\d-\d\d$/.test(value) ? Date.parse(value) : Number.NaN;
  const end = Number.isNaN(day) ? undefined : literalOf(table, column, new Date(day + DAY).toISOString().slice(0, 10));
  const where = end ? `${column.value} >= ${start} AND ${column.value} < ${end}` : `${column.value} = ${start}`;
  // Of two loads that share a key the earlier keeps it, or both would lose it.
  const others =
    modeOf(choice.contract) === "load" ? `${column.value} < ${start}` : table.dialect.isNotTrue(`(${where})`);
  return { where, others, delivery: value, words: `${column.name} ${value}` };
}

async function nextRange(
  warehouse: Warehouse,
  table: RemoteTable,
  column: TypedColumn,
  after: string | null,
): Promise<Range> {
  const { value, name } = column;
  const isNew = after === null ? "true" : `${value} > ${literalOf(table, column, after)} OR ${value} IS NULL`;
  const [[upTo, lacking] = []] = await warehouse.query(
    `SELECT max(${value}), count(*) - count(${value}) FROM ${table.from} WHERE ${isNew}`,
  );
  if (Number(lacking) > 0) {
    const rows = counted(Number(lacking), "row has", "rows have");
    throw new SluiceError(
      "invalid",
      `${rows} no ${name}, so Sluice cannot tell which rows are new. Fill it in, or choose another column for source.incremental.`,
    );
  }
  return [after, upTo ?? after];
}

async function incrementalScope(
  warehouse: Warehouse,
  table: RemoteTable,
  source: TableSource,
  choice: Choice,
): Promise<Scope> {
  const column = scopeColumn(table, source.incremental ?? "");
  const key = `rows ${hash("sha1", `${source.connection}\n${source.table}\n${column.name}`, "hex")}`;
  const kept = choice.allRows ? undefined : await choice.findMark?.(key);
  const last: { range: Range; passed: boolean } = kept ? JSON.parse(kept) : { range: [null, null], passed: false };
  if (choice.again && !last.passed)
    throw new SluiceError("conflict", "The newest rows have not passed a check. Run `sluice check` until it exits 0.");
  const range = choice.again ? last.range : await nextRange(warehouse, table, column, last.range[last.passed ? 1 : 0]);
  const [after, upTo] = range.map((value) => (value === null ? undefined : literalOf(table, column, value)));
  const isTime = column.family === "timestamp" || column.family === "date";
  const mayShow = mayShowUnder(choice.contract, table.columns).key(`"${column.name}"`, isTime);
  const start = range[0] && (mayShow ? range[0] : `#${hash("sha1", range[0], "hex").slice(0, 12)}`);
  return {
    where: upTo ? `${after ? `${column.value} > ${after} AND ` : ""}${column.value} <= ${upTo}` : "false",
    others: after && `${column.value} <= ${after}`,
    delivery: start ? `after ${start}` : "first rows",
    words: start ? `${column.name} after ${start}` : undefined,
    markAs: (passed) => ({ key, value: JSON.stringify({ range, passed }) }),
  };
}

export async function findScope(
  warehouse: Warehouse,
  table: RemoteTable,
  source: TableSource,
  choice: Choice,
): Promise<Scope> {
  if (choice.partition !== undefined) return partitionScope(warehouse, table, source, choice);
  if (source.incremental) return incrementalScope(warehouse, table, source, choice);
  return source.partition && !choice.allRows ? partitionScope(warehouse, table, source, choice) : {};
}
