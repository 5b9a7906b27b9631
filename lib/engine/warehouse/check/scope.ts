// Which of a table's rows a run takes: all, one partition, or those added since the last run.
import { columnIn, noSuchColumn } from "@/lib/engine/duckdb/read/table";
import { literalFor } from "@/lib/engine/plan";
import type { CheckRequest } from "@/lib/engine/request";
import type { Cell } from "@/lib/engine/warehouse/warehouse";
import { SluiceError } from "@/lib/model/errors";
import { counted } from "@/lib/model/format";
import type { Mark } from "@/lib/model/marks";
import type { RemoteTable, TypedColumn } from "./table";

export interface Scope {
  /** About the stored rows. Unset for the whole table. */
  where?: string;
  /** The rows outside it whose keys are taken. */
  others?: string;
  delivery?: string;
  /** For people, where it is only a part of the table: "day 2026-03-16". */
  words?: string;
  note?: string;
  /** The same rows, as the several runs that judged them had them. */
  parts?: Scope[];
  /** Where the next run starts. Rows stay in scope until they pass, or that run would be green for not looking. */
  markAs?(passed: boolean): Mark;
}

export interface Choice
  extends Pick<CheckRequest, "contract" | "partition" | "allRows" | "startAt" | "findMark" | "dryRun" | "task"> {
  /** Take the rows that have passed and are not yet published, and not those after them. */
  again?: boolean;
}

export function scopeColumn(table: RemoteTable, name: string): TypedColumn {
  const column = columnIn(table, name);
  if (!column) throw new SluiceError("invalid", noSuchColumn(table, name));
  return column;
}

/** Text keeps the column's own collation, by which its index and its greatest value go. */
export function literalOf({ dialect }: RemoteTable, column: TypedColumn, value: string): string {
  return column.family === "text" ? dialect.quoteText(value) : literalFor(column, value, dialect);
}

/** No run would ever take these rows, so no ledger would have them. */
export function refuseLacking(rows: Cell | undefined, { name, raw }: TypedColumn, setting: string): void {
  if (Number(rows) === 0) return;
  const what = raw ? `no ${name} that fits its type` : `no ${name}`;
  throw new SluiceError(
    "invalid",
    `${counted(Number(rows), "row has", "rows have")} ${what}, and would never be checked. Fill it in, or choose another column for source.${setting}.`,
  );
}
