// The rows of one partition.
import { columnIn } from "@/lib/engine/duckdb/read/table";
import type { Cell, Warehouse } from "@/lib/engine/warehouse/warehouse";
import { columnsOf } from "@/lib/model/contract/rules";
import { modeOf } from "@/lib/model/contract/schema";
import type { TableSource } from "@/lib/model/contract/source";
import { SluiceError } from "@/lib/model/errors";
import { DAY } from "@/lib/model/time";
import { type Choice, literalOf, refuseLacking, type Scope, scopeColumn } from "./scope";
import type { RemoteTable, TypedColumn } from "./table";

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

export async function partitionScope(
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
