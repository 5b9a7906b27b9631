import { DUCKDB } from "@/lib/engine/duckdb/dialect";
import type { SourceFile } from "@/lib/engine/files/find";
import type { PlannedColumn } from "@/lib/engine/plan";
import { quoteName } from "@/lib/engine/sql";
import { suggest } from "@/lib/model/contract/faults";
import type { Column } from "@/lib/model/contract/schema";
import type { Source } from "@/lib/model/contract/source";

/** Begins the names of the columns that the engine adds, which a source may not use. */
export const OWN = "__sluice_";
/** Tells every row of a table apart, and orders them: the file's position, then the row's within it. */
export const ROW = `${OWN}row`;
export const ROW_BITS = 40;
/** NULL, or a list that holds the source's text at the position of each column whose value did not fit its type. */
export const RAW = `${OWN}raw`;

/** Of a marked table: each row's list of the rules that it breaks. */
export const MARKS = `${OWN}marks`;

/** How to fill MARKS from a file's typed columns, and which of those are read afterwards. */
export type Marking = (columns: TableColumn[]) => { flags: string[]; list: string; isRead(name: string): boolean };

export interface ReadRequest {
  source: Source;
  files: SourceFile[];
  declared: Map<string, Column>;
  /** Other names that the contract uses. A header that is only spelt differently takes the name. */
  mentioned: string[];
  /** Given when no row's values are wanted. Only a single text file is marked. */
  marking?: Marking;
  /** Text that is not spelt plainly goes to RAW as it is, and no other spelling is sought. */
  plainOnly?: boolean;
}

export interface TableColumn extends PlannedColumn {
  name: string;
  storage: string;
  /** Its position in RAW, from 1, if its values can fail to fit. */
  rawIndex?: number;
}

/** A source's columns, and how they differ from the contract's. */
export interface Shape<Column = { name: string }> {
  columns: Column[];
  /** A text file names none of the declared columns, so its first line may be a row. */
  lacksHeader: boolean;
  schema: Record<"missing" | "extra" | "retyped", string[]>;
}

/** A source, as rows of typed values. */
export interface Table extends Shape<TableColumn> {
  /** Has the columns, ROW and RAW. */
  relation: string;
  /** The relation has MARKS, and may lack the columns that its Marking does not read. */
  isMarked?: boolean;
  /** Not counting malformed lines. */
  rows: number;
  files: SourceFile[];
  /** Whether the source has only text, so that an undeclared column's type is unknown. */
  isText: boolean;
  decimalComma: boolean;
  /** `after` is the ROW of the first well-formed row after the line, and `record` its number in the file. */
  malformed: { relation: string; lines: number };
  /** How it was read, where that was not the usual way. */
  notes: string[];
}

export function columnIn<Each extends { name: string }>(
  { columns }: { columns: Each[] },
  name: string,
): Each | undefined {
  return columns.find((column) => column.name.toLowerCase() === name.toLowerCase());
}

/** A value that did not fit its type is given as the source had it. */
export function textOf({ name, rawIndex }: TableColumn): string {
  const text = DUCKDB.asText(quoteName(name));
  return rawIndex ? `coalesce(${RAW}[${rawIndex}], ${text})` : text;
}

export function noSuchColumn({ columns, schema, lacksHeader }: Shape, name: string): string {
  const candidates = schema.missing.includes(name) ? schema.extra : columns.map((column) => column.name);
  const hint = lacksHeader ? "" : suggest(name, candidates);
  return `There is no column named "${name}".${hint.includes("Did you mean") ? hint : ""}`;
}

/** Names columns by position as c0.., since one called `rowid` or `file_row_number` would hide DuckDB's own. */
export function byPosition(relation: string, columns: number): string {
  return `${relation} AS renamed(${Array.from({ length: columns }, (_, index) => `c${index}`).join(", ")})`;
}

export const NO_MALFORMED = {
  relation: `(SELECT 0::BIGINT AS "after", 0::BIGINT AS record, '' AS text WHERE false)`,
  lines: 0,
};
