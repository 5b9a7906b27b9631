// The types of text columns that no contract declares.
import { DUCKDB } from "@/lib/engine/duckdb/dialect";
import type { Session } from "@/lib/engine/duckdb/session";
import { quoteName } from "@/lib/engine/sql";
import type { ColumnType } from "@/lib/model/contract/values";
import { castText, type Spelling, trimmed } from "./casts";
import type { Table } from "./table";

export interface Guess {
  type: ColumnType;
  /** The typed value. */
  value: string;
}

const SAMPLE_ROWS = 2048;

/** Begins like 03/04/2026. */
const YEAR_LAST = String.raw`\s*\d\d?[/.-]\d\d?[/.-]\d\d.*`;

function filledIn(table: Table, text: string): string {
  return `(SELECT ${text} FROM ${table.relation} WHERE ${trimmed(text)} <> '')`;
}

/** Of a column that fits no type: whether it has no values, or mostly numbers or dates, or just text. */
export async function whyUntyped(
  session: Session,
  table: Table,
  column: string,
): Promise<"empty" | "unclear" | "text"> {
  const text = quoteName(column);
  const looksTyped = DUCKDB.matches(text, String.raw`[\d\s.,'+-]*\d\s*|\s*\d{4}[-/]\d.*|${YEAR_LAST}`);
  const { all, typed, codes, lengths } = await session.row<Record<"all" | "typed" | "codes" | "lengths", number>>(`
    SELECT count(*) AS "all", count(*) FILTER (WHERE ${looksTyped}) AS typed,
      count(*) FILTER (WHERE ${DUCKDB.matches(text, String.raw`\d+`)}) AS codes, count(DISTINCT length(${text})) AS lengths
    FROM (FROM ${filledIn(table, text)} LIMIT ${SAMPLE_ROWS})`);
  if (all === 0) return "empty";
  // Codes of one length, like 01067, have the same order as text.
  return typed * 2 >= all && !(codes === all && lengths === 1) ? "unclear" : "text";
}

/** The narrowest type that every value of the column fits. Numbers with leading zeros are codes, and stay text. */
export async function guessType(
  session: Session,
  table: Table,
  column: string,
  stated: Pick<Spelling, "decimal" | "dateFormat"> = {},
): Promise<Guess | undefined> {
  const text = quoteName(column);
  const filled = filledIn(table, text);
  const sample = `(FROM ${filled} LIMIT ${SAMPLE_ROWS})`;
  const { shape } = await session.row<{ shape: string | null }>(`
    SELECT CASE WHEN bool_or(${DUCKDB.matches(text, String.raw`\s*[+-]?0\d+`)}) THEN NULL
      WHEN ${Boolean(stated.dateFormat)} AND bool_and(${DUCKDB.matches(text, YEAR_LAST)}) THEN 'time'
      WHEN bool_and(${DUCKDB.matches(text, String.raw`[\d\s.,eE+-]+|-?(?i:nan|inf|infinity)`)} AND NOT ${DUCKDB.matches(text, String.raw`\s*\d{4}-.*`)}) THEN 'number'
      WHEN bool_and(${DUCKDB.matches(text, String.raw`\s*\d{4}[-/]\d.*`)}) THEN 'time'
      WHEN bool_and(lower(${trimmed(text)}) IN ('true', 'false')) THEN 'boolean' END AS shape FROM ${sample}`);
  const { timezone } = session.options;
  const marks: Spelling["decimal"][] = stated.decimal
    ? [stated.decimal]
    : table.decimalComma
      ? [",", undefined]
      : [undefined, ","];
  const numbers = (["bigint", "decimal(18,2)", "decimal(38,12)", "double"] as const).flatMap((type) =>
    marks.map((decimal) => ({ type, decimal })),
  );
  const others: Record<string, ColumnType[]> = { time: ["date", "timestamp"], boolean: ["boolean"] };
  for (const { type, decimal } of shape === "number"
    ? numbers
    : (others[shape ?? ""] ?? []).map((type) => ({ type, decimal: undefined }))) {
    const value = castText(text, type, { decimal, dateFormat: stated.dateFormat, timezone });
    // 1,234 could be either, so commas count as decimal marks only where some value rules out thousands.
    const isSure =
      decimal && !stated.decimal
        ? `EXISTS (FROM ${filled} WHERE regexp_matches(${text}, ',(\\d{1,2}|\\d{4,})\\s*$'))`
        : "true";
    const { fits } = await session.row<{ fits: boolean }>(
      `SELECT ${isSure} AND NOT EXISTS (FROM ${filled} WHERE ${value} IS NULL) AS fits`,
    );
    if (fits) return { type, value };
  }
  return undefined;
}
