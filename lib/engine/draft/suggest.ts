// The rules that a table's typed rows already keep.
import { originOf } from "@/lib/engine/duckdb/outputs";
import { RAW, ROW, type Table, type TableColumn } from "@/lib/engine/duckdb/read/table";
import type { Session } from "@/lib/engine/duckdb/session";
import { quoteName, textList } from "@/lib/engine/sql";
import { compareText } from "@/lib/model/collections";
import { columnKey } from "@/lib/model/contract/faults";
import { inline } from "@/lib/model/contract/inline";
import type { Column } from "@/lib/model/contract/schema";
import { type ColumnType, isNumeric } from "@/lib/model/contract/values";
import { counted, formatCount } from "@/lib/model/format";
import {
  isFixedSet,
  isIdentifierName,
  isIdName,
  LONGEST_ALLOWED,
  MOST_ALLOWED,
  personalKindOfSet,
} from "@/lib/model/profile/kept-rules";
import { NEARLY_ALL, type Shape } from "./shapes";

export interface DraftColumn {
  name: string;
  /** Undefined for a column that the contract leaves out. */
  column?: Column;
  notes: string[];
  /** Its notes tell of a likely fault in the data. */
  isSuspect?: boolean;
}

interface Counts {
  filled: number;
  misfits: number;
  firstMisfit: number | null;
  /** A misfit that is one of NULL_WORDS. */
  nullWord: string | null;
  negatives: number;
  roughlyDistinct: number;
  longest: number | null;
}

const NULL_WORDS = ["n/a", "#n/a", "na", "n.a.", "null", "none", "nil", "-", "\\n"];

function selectCounts({ name, family, rawIndex, mistyped = "false" }: TableColumn): string {
  const value = quoteName(name);
  const isNumber = family === "integer" || family === "decimal" || family === "float";
  const negative = isNumber ? `${value} < 0${family === "float" ? ` OR isnan(${value})` : ""}` : "false";
  const isText = family === "text";
  const misfit = rawIndex ? `${RAW}[${rawIndex}]` : "NULL::VARCHAR";
  return `{filled: count(${value})::DOUBLE, misfits: count(CASE WHEN ${mistyped} THEN 1 END)::DOUBLE,
    firstMisfit: min(CASE WHEN ${mistyped} THEN ${ROW} END)::DOUBLE, negatives: count(CASE WHEN ${negative} THEN 1 END)::DOUBLE,
    nullWord: min(CASE WHEN list_contains([${textList(NULL_WORDS)}], lower(${misfit})) THEN ${misfit} END),
    roughlyDistinct: approx_count_distinct(${isText || family === "integer" ? value : "0"})::DOUBLE,
    longest: ${isText ? `max(length(${value}::VARCHAR))` : "NULL"}::DOUBLE}`;
}

/** Says where the values are, since they may be personal. Only a word for no value is quoted. */
async function describeMisfits(
  session: Session,
  table: Table,
  type: ColumnType,
  { filled, misfits, firstMisfit, nullWord }: Counts,
): Promise<string> {
  const origin = await originOf(session, table, firstMisfit ?? 0);
  const advice = nullWord ? ` If ${nullWord} means no value, add nulls: ${inline([nullWord])} to the source.` : "";
  return `Nearly all ${isNumeric(type) ? "numbers" : `${type}s`}, but for ${formatCount(misfits)} of ${counted(filled + misfits, "value")}, first at ${origin}. Set its type to "${type}" to quarantine such rows.${advice}`;
}

async function suggestFor(
  session: Session,
  table: Table,
  shape: Shape,
  type: ColumnType | undefined,
  counts: Counts,
): Promise<DraftColumn> {
  const { name, isCode } = shape;
  const { filled, misfits, negatives, roughlyDistinct, longest } = counts;
  const value = quoteName(name);
  const isIdentifier = isIdentifierName(name);
  const column: Column = { type: misfits > 0 ? "text" : type };
  let { personal } = shape;
  if (table.rows > 0 && filled + misfits === table.rows) column.required = true;
  if (isIdentifier && misfits === 0 && filled > 1 && roughlyDistinct * 2 > filled) {
    const { distinct } = await session.row<{ distinct: number }>(
      `SELECT count(DISTINCT ${value}) AS "distinct" FROM ${table.relation}`,
    );
    if (distinct === filled) column.unique = true;
  }
  if (type === "text" && !personal && roughlyDistinct <= MOST_ALLOWED * 2 && (longest ?? 0) <= LONGEST_ALLOWED) {
    const found = await session.rows<{ text: string }>(
      `SELECT DISTINCT ${value}::VARCHAR AS text FROM ${table.relation} WHERE ${value} IS NOT NULL LIMIT ${MOST_ALLOWED + 1}`,
    );
    const values = found.map(({ text }) => text).sort(compareText);
    const isFew = isFixedSet(values, filled);
    // The sample may have missed a rare one.
    if (isFew) personal = personalKindOfSet(name, values);
    if (isFew && !personal && !isIdName(name)) column.allowed = values;
  }
  if (type && isNumeric(type) && !isIdentifier && !personal && filled > 0 && misfits + negatives === 0)
    column.min = "0";
  if (Object.keys(column).length > 1) column.action = "warn";
  if (personal) column.pii = true;

  const isSuspect = misfits > 0 && filled >= (filled + misfits) * NEARLY_ALL;
  const notes = [
    type && isSuspect && (await describeMisfits(session, table, type, counts)),
    isCode && "Codes rather than amounts, so they stay text and keep any leading zeros.",
    column.allowed &&
      new Set(column.allowed.map(columnKey)).size < column.allowed.length &&
      "Some of its values differ only in case or spacing.",
    personal && `Looks like ${personal}.`,
    table.rows > 0 && filled + misfits === 0 && "Empty in every row.",
  ];
  return { name, column, notes: notes.flatMap((note) => note || []), isSuspect };
}

export async function suggestColumns(
  session: Session,
  table: Table,
  shapes: Shape[],
  declared: Map<string, Column>,
): Promise<DraftColumn[]> {
  session.announce("Looking for rules");
  const selects = table.columns.map((column, index) => `${selectCounts(column)} AS "${index}"`);
  const counts = await session.row<Record<number, Counts>>(`SELECT ${selects.join(", ")} FROM ${table.relation}`);
  const drafts: DraftColumn[] = [];
  for (const shape of shapes) {
    const { name } = shape;
    const found = counts[table.columns.findIndex((column) => column.name === name)];
    if (!declared.has(name)) drafts.push({ name, notes: ["another column has nearly the same name"] });
    else if (!found || table.schema.missing.includes(name)) drafts.push({ name, notes: ["some of the files lack it"] });
    else drafts.push(await suggestFor(session, table, shape, declared.get(name)?.type, found));
  }
  return drafts;
}
