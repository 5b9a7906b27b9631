// Types for values that reach DuckDB as text. What a type cannot hold is kept beside it, and still compared.
import type { Session } from "@/lib/engine/duckdb/session";
import { hasZone, type SideColumn } from "./columns";
import { LOCAL } from "./dialects";

/** DuckDB keeps a decimal of up to this many digits in 64 bits, and reads it several times quicker. */
const QUICK_DIGITS = 18;

export async function holdsAny(session: Session, from: string, value: string): Promise<boolean> {
  const { any } = await session.row<{ any: boolean }>(
    `SELECT EXISTS (FROM ${from} WHERE ${value} IS NOT NULL) AS "any"`,
  );
  return any;
}

/** The digits of a time that are finer than a microsecond. */
export function finerDigits(text: string): string {
  return `CASE WHEN strlen(${text}) > 24 THEN nullif(rtrim(regexp_extract(${text}, ':\\d\\d\\.\\d{6}(\\d+)', 1), '0'), '') END`;
}

/** From its values, since PostgreSQL's numeric need not state its places, and may hold NaN or hundreds of digits. */
export async function numberFromText(session: Session, from: string, column: SideColumn): Promise<SideColumn> {
  const { text } = column;
  const point = `instr(${text} || '.', '.')`;
  const { whole, places, isOdd } = await session.row<{ whole: number; places: number; isOdd: boolean | null }>(`
    SELECT coalesce(max(${point} - 1), 1) AS whole, greatest(max(strlen(${text}) - ${point}), 0) AS places,
      bool_or(contains(${text}, 'N') OR contains(${text}, 'I') OR contains(${text}, 'E')) AS "isOdd" FROM ${from}`);
  const isRounded = Boolean(isOdd) || whole + places > LOCAL.mostDigits;
  const storage = isRounded ? "double" : `decimal(${Math.max(QUICK_DIGITS, whole + places)},${places})`;
  return { ...column, value: `CAST(${text} AS ${storage})`, storage, isRounded };
}

/** DuckDB's nearest to any engine's type of date or timestamp. */
export function instantStorage(original: string): string {
  return original === "date" ? "date" : hasZone(original) ? "timestamp with time zone" : "timestamp";
}

/** `original` is the type that the text came from. */
export async function instantFromText(
  session: Session,
  from: string,
  column: SideColumn,
  original: string,
): Promise<SideColumn> {
  const { text } = column;
  const storage = instantStorage(original);
  const value = `TRY_CAST(${text} AS ${storage})`;
  const rest = `coalesce(${finerDigits(text)}, CASE WHEN ${value} IS NULL THEN ${text} END)`;
  return { ...column, value, storage, rest: (await holdsAny(session, from, rest)) ? rest : undefined };
}
