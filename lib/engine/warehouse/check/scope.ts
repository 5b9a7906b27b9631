// Which of a table's rows a run takes: all, one partition, or those added since the last run.
import { hash } from "node:crypto";
import { columnIn, noSuchColumn } from "@/lib/engine/duckdb/read/table";
import { literalFor, mayShowUnder } from "@/lib/engine/plan";
import type { CheckRequest } from "@/lib/engine/request";
import type { Cell, Warehouse } from "@/lib/engine/warehouse/warehouse";
import { columnsOf } from "@/lib/model/contract/rules";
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

export interface Choice
  extends Pick<CheckRequest, "contract" | "partition" | "allRows" | "findMark" | "dryRun" | "task"> {
  /** Take the rows that the last run took, and not those after them. */
  again?: boolean;
}

/** The rows after the first value, up to and with the second. */
type Range = [after: string | null, upTo: string | null];

interface Progress {
  range: Range;
  passed: boolean;
  task?: string;
}

function scopeColumn(table: RemoteTable, name: string): TypedColumn {
  const column = columnIn(table, name);
  if (!column) throw new SluiceError("invalid", noSuchColumn(table, name));
  return column;
}

/** Text keeps the column's own collation, by which its index and its greatest value go. */
function literalOf({ dialect }: RemoteTable, column: TypedColumn, value: string): string {
  return column.family === "text" ? dialect.quoteText(value) : literalFor(column, value, dialect);
}

/** It names the delivery, so each value has one spelling. Engines would read 03/04/2026 as they please. */
function partitionNamed({ name, family }: TypedColumn, given: string): string {
  if (family === "integer" && /^-?\d+$/.test(given)) return String(BigInt(given));
  if (family !== "date" && family !== "timestamp") return given;
  const [, year, month = "", day = "", time = ""] = /^(\d{4})-(\d\d?)-(\d\d?)([ T].+)?$/.exec(given) ?? [];
  if (!year) throw new SluiceError("invalid", `--partition takes ${name} as YYYY-MM-DD, and not as ${given}.`);
  return `${year}-${month.padStart(2, "0")}-${day.padStart(2, "0")}${time}`;
}

async function newestPartition(
  warehouse: Warehouse,
  { dialect, from }: RemoteTable,
  { value, family, storage }: TypedColumn,
  timezone: string,
): Promise<Cell | undefined> {
  const newest = `max(${value})`;
  const day = dialect.zoned.test(storage) ? dialect.dayIn(newest, timezone) : `CAST(${newest} AS date)`;
  return (await warehouse.query(`SELECT ${family === "timestamp" ? day : newest} FROM ${from}`))[0]?.[0];
}

/** No run would ever take these rows, so no ledger would have them. */
function refuseLacking(rows: Cell | undefined, { name, raw }: TypedColumn, setting: string): void {
  if (Number(rows) === 0) return;
  const what = raw ? `no ${name} that fits its type` : `no ${name}`;
  throw new SluiceError(
    "invalid",
    `${counted(Number(rows), "row has", "rows have")} ${what}, and would never be checked. Fill it in, or choose another column for source.${setting}.`,
  );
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
  const { contract, dryRun, again } = choice;
  if (columnsOf(contract).get(column.name)?.pii)
    throw new SluiceError("invalid", `${column.name} is personal data, and its value would name the run.`);
  const isLoad = modeOf(contract) === "load";
  const isOwn = source.partition !== undefined && columnIn(table, source.partition) === column;
  if (isLoad && !isOwn && (source.partition || source.incremental) && !dryRun && !again)
    throw new SluiceError(
      "invalid",
      `This load goes by ${source.partition ?? source.incremental}, so --partition would count its rows twice. Use it with --dry-run.`,
    );
  if (isLoad && isOwn) {
    const [[lacking] = []] = await warehouse.query(`SELECT count(*) FROM ${table.from} WHERE ${column.value} IS NULL`);
    refuseLacking(lacking, column, "partition");
  }
  const value =
    given === undefined
      ? await newestPartition(warehouse, table, column, contract.timezone)
      : partitionNamed(column, given.trim());
  if (value == null) return {};
  const start = literalOf(table, column, value);
  const day = isTime && /^\d{4}-\d\d-\d\d$/.test(value) ? Date.parse(value) : Number.NaN;
  const end = Number.isNaN(day) ? undefined : literalOf(table, column, new Date(day + DAY).toISOString().slice(0, 10));
  const where = end ? `${column.value} >= ${start} AND ${column.value} < ${end}` : `${column.value} = ${start}`;
  // Of two loads that share a key the earlier keeps it, or both would lose it.
  const others = isLoad ? `${column.value} < ${start}` : table.dialect.isNotTrue(`(${where})`);
  return { where, others, delivery: value, words: `${column.name} ${value}` };
}

async function nextRange(
  warehouse: Warehouse,
  table: RemoteTable,
  column: TypedColumn,
  after: string | null,
): Promise<Range> {
  const { value } = column;
  const isNew = after === null ? "true" : `${value} > ${literalOf(table, column, after)} OR ${value} IS NULL`;
  const [[upTo, lacking] = []] = await warehouse.query(
    `SELECT max(${value}), count(*) - count(${value}) FROM ${table.from} WHERE ${isNew}`,
  );
  refuseLacking(lacking, column, "incremental");
  return [after, upTo ?? after];
}

function growingColumn(table: RemoteTable, name: string): TypedColumn {
  const column = scopeColumn(table, name);
  if (column.family === "date")
    throw new SluiceError(
      "invalid",
      `${column.name} is a date, so rows added later on a day that was checked would be skipped. Use source.partition, or a column that grows with each batch.`,
    );
  // As text, 10 would come before 9.
  const { stored } = column;
  return column.family === "text" && stored.family !== "text"
    ? { ...column, ...stored, name: column.name, value: table.dialect.quoteName(stored.name), raw: undefined }
    : column;
}

async function incrementalScope(
  warehouse: Warehouse,
  table: RemoteTable,
  source: TableSource,
  choice: Choice,
): Promise<Scope> {
  const column = growingColumn(table, source.incremental ?? "");
  const key = `rows ${hash("sha1", `${source.connection}\n${source.table}\n${column.name}`, "hex")}`;
  const kept = choice.allRows ? undefined : await choice.findMark?.(key);
  const last: Progress = kept ? JSON.parse(kept) : { range: [null, null], passed: false };
  if (choice.again && !last.passed)
    throw new SluiceError("conflict", "The newest rows have not passed a check. Run `sluice check` until it exits 0.");
  // Nobody has heard of an attempt that was cut off, so its rows have not been published.
  const { task } = choice;
  const isDone = last.passed && !(task && last.task === task);
  const range = choice.again ? last.range : await nextRange(warehouse, table, column, last.range[isDone ? 1 : 0]);
  const [after, upTo] = range.map((value) => (value === null ? undefined : literalOf(table, column, value)));
  const isTime = column.family === "timestamp";
  const mayShow = mayShowUnder(choice.contract, table.columns).key(`"${column.name}"`, isTime);
  const start = range[0] && (mayShow ? range[0] : `#${hash("sha1", range[0], "hex").slice(0, 12)}`);
  return {
    where: upTo ? `${after ? `${column.value} > ${after} AND ` : ""}${column.value} <= ${upTo}` : "false",
    others: after && `${column.value} <= ${after}`,
    delivery: start ? `after ${start}` : "first rows",
    words: start ? `${column.name} after ${start}` : undefined,
    markAs: (passed) => ({ key, value: JSON.stringify({ range, passed, task } satisfies Progress) }),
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
