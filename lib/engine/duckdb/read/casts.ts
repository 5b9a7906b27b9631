// Text to typed values. DuckDB's own casts are lenient ('1.5' becomes the integer 2, '03/04/26' a day in the year 3),
// so each is guarded: a value either fits exactly or becomes NULL. The usual spelling takes a path with no regex.
import { DUCKDB, storageOf, TIMESTAMP } from "@/lib/engine/duckdb/dialect";
import { quoteText } from "@/lib/engine/sql";
import { type ColumnType, scaleOf } from "@/lib/model/contract/values";

export interface Spelling {
  /** With a mark, the other of the two may group thousands. Without, only a point is read. */
  decimal?: "." | ",";
  /** Leaves 1.200 unread, where the point may group thousands and no mark is known yet. */
  doubtsPoint?: boolean;
  /** For strptime. Year-first dates are always read. */
  dateFormat?: string;
  timezone: string;
  /** Reads only what `plainly` does. */
  plainOnly?: boolean;
}

const { matches } = DUCKDB;
const SPACES = String.raw` \x{a0}\x{202f}`;
const TIME = String.raw`\d\d?:\d\d(:\d\d(\.\d+)?)?`;
const YEAR_FIRST = String.raw`\d{4}[-/]\d\d?[-/]\d\d?`;
const TIME_PART = String.raw`(?:T|,? +)(\d\d?:\d\d.*)$`;

export function trimmed(text: string): string {
  return `trim(BOTH ${quoteText(" \t\u00a0")} FROM ${text})`;
}

/** Accounts write a negative amount as (5.25) or 5.25-. */
function signFirst(text: string): string {
  return `regexp_replace(${trimmed(text)}, ${quoteText(String.raw`^\((.+)\)$|^(.+)-$`)}, '-\\1\\2')`;
}

export function numberPattern(decimal: Spelling["decimal"], scale: number | undefined): string {
  const mark = `[${decimal ?? "."}]`;
  const grouping = `[${SPACES}'’${decimal === "," ? "." : decimal === "." ? "," : ""}]`;
  const places = scale === undefined ? String.raw`\d*([eE][+-]?\d+)?` : String.raw`\d{0,${scale}}0*`;
  const exponent = scale === undefined ? String.raw`|\d+[eE][+-]?\d+` : "";
  return String.raw`[+\-−]?((\d*|[1-9]\d{0,2}(${grouping}\d{3})+)(${mark}${places})?${exponent})`;
}

/** Whether text is a number in a spelling, whatever its number of places. */
export function isNumberIn(text: string, decimal: Spelling["decimal"]): string {
  return matches(signFirst(text), numberPattern(decimal, undefined));
}

/** TRUE where DuckDB's own reading of a number is exact, as can be told quickly. */
function isUsual(text: string, type: ColumnType, direct: string): string {
  if (type === "double")
    return `(isfinite(${direct}) OR ${direct} IS NOT NULL AND lower(${text}) LIKE '%n%') AND NOT contains(${text}, '_')`;
  // A decimal is written with all its places, of which the text may leave out the zeros.
  return scaleOf(type) ? `prefix(${DUCKDB.asText(direct)}, ${text})` : `${DUCKDB.asText(direct)} = ${text}`;
}

function toNumber(text: string, type: ColumnType, { decimal, doubtsPoint }: Spelling, direct: string): string {
  const storage = storageOf(type);
  const scale = scaleOf(type);
  const digits = `translate(${signFirst(text)}, ${quoteText(`−${decimal === "," ? ",." : ".,"} \u00a0\u202f'’`)}, '-.')`;
  // Programs write 1e-05 and 1.2345E3. An exponent that passes the digits is a spreadsheet's rounding of a long number.
  const scientific = `WHEN ${matches(text, String.raw`-?\d(\.\d+)?[eE]-\d+|-?\d(\.\d{1,14})?[eE]\+?\d+`)}
    AND TRY_CAST(split_part(lower(${text}), 'e', 2) AS INTEGER) <= length(regexp_extract(${text}, '\\.(\\d+)', 1))
    AND CAST(${direct} AS DOUBLE) = TRY_CAST(${text} AS DOUBLE) THEN ${direct}`;
  const finite = (value: string): string =>
    type === "double" ? `nullif(nullif(${value}, 'inf'::DOUBLE), '-inf'::DOUBLE)` : value;
  return `CASE ${doubtsPoint && !decimal ? `WHEN ${text} LIKE '%.___' THEN NULL` : ""}
    WHEN ${isUsual(text, type, direct)} ${decimal === "," ? `AND NOT contains(${text}, '.')` : ""} THEN ${direct}
    WHEN ${text} IS NULL THEN NULL
    WHEN ${matches(signFirst(text), numberPattern(decimal, scale))} THEN ${finite(`TRY_CAST(${digits} AS ${storage})`)}
    ${scale === undefined ? "" : scientific} END`;
}

export function datePartOf(text: string): string {
  return `regexp_replace(${trimmed(text)}, ${quoteText(TIME_PART)}, '')`;
}

/** NULL unless the date is spelt so. strptime alone would take 26 for the year 26. */
export function dateIn(datePart: string, format: string): string {
  const date = `try_strptime(${datePart}, ${quoteText(format)})`;
  return format.includes("%Y") ? `CASE WHEN regexp_matches(${datePart}, '\\d{4}') THEN ${date} END` : date;
}

/** The text with its date first, as in ISO 8601, and its hours out of 24. */
function yearFirst(text: string, dateFormat: string | undefined): string {
  const clean = trimmed(text);
  const time = `upper(regexp_extract(${clean}, ${quoteText(TIME_PART)}, 1))`;
  const twelveHour = `try_strptime(replace(${time}, ' ', ''), ['%I:%M:%S%p', '%I:%M%p', '%I:%M:%S.%f%p'])`;
  const clock = `CASE WHEN suffix(${time}, 'M') THEN strftime(${twelveHour}, '%H:%M:%S.%f') ELSE ${time} END`;
  if (!dateFormat)
    return `CASE WHEN suffix(upper(${clean}), 'M') THEN ${datePartOf(text)} || ' ' || ${clock} ELSE ${clean} END`;
  return `rtrim(coalesce(strftime(${dateIn(datePartOf(text), dateFormat)}, '%Y-%m-%d'), ${datePartOf(text)}) || ' ' || ${clock})`;
}

function toDate(text: string, { dateFormat }: Spelling): string {
  const atMidnight = String.raw`^(${YEAR_FIRST})([T ]0?0:00(:00(\.0+)?)?(Z|\+00(:?00)?)?)?$`;
  const other = `TRY_CAST(replace(regexp_extract(${yearFirst(text, dateFormat)}, ${quoteText(atMidnight)}, 1), '/', '-') AS DATE)`;
  return dateFormat?.startsWith("%Y")
    ? other
    : `CASE WHEN ${text} LIKE '____-__-__' THEN TRY_CAST(${text} AS DATE) ELSE ${other} END`;
}

/** A wall-clock time in the contract's zone. Going through the time zone library takes three times as long. */
export function fromWallClock(timestamp: string, timezone: string): string {
  return timezone === "UTC" ? `make_timestamptz(epoch_us(${timestamp}))` : `CAST(${timestamp} AS ${TIMESTAMP})`;
}

function toTimestamp(text: string, { dateFormat, timezone }: Spelling): string {
  const parts = String.raw`^(${YEAR_FIRST})(?:[T ]+(${TIME}) ?(Z|UTC|GMT|[+-]\d\d(:?\d\d)?)?)?$`;
  // DuckDB reads an offset only straight after the seconds.
  const tidy = `list_transform([regexp_extract(upper(${yearFirst(text, dateFormat)}), ${quoteText(parts)}, ['date', 'time', 'seconds', 'fraction', 'zone'])],
    lambda p: replace(p.date, '/', '-') || CASE WHEN p.time = '' THEN '' ELSE ' ' || p.time || CASE WHEN p.seconds = '' THEN ':00' ELSE '' END
      || CASE WHEN p.zone IN ('UTC', 'GMT') THEN 'Z' ELSE p.zone END END)[1]`;
  const other = `TRY_CAST(${tidy} AS ${TIMESTAMP})`;
  if (dateFormat?.startsWith("%Y")) return other;
  const wallClock = `TRY_CAST(${text} AS TIMESTAMP)`;
  return `CASE WHEN ${text} LIKE '____-__-_____:__:__' THEN ${fromWallClock(wallClock, timezone)}
    WHEN ${text} IS NULL THEN NULL
    WHEN ${text} LIKE '____-__-_____:__:__%Z' AND NOT contains(${text}, ' Z') THEN ${fromWallClock(wallClock, "UTC")}
    WHEN ${matches(text, String.raw`\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(\.\d+)?([+-]\d\d(:?\d\d)?)?`)} THEN TRY_CAST(${text} AS ${TIMESTAMP})
    ELSE ${other} END`;
}

/** DuckDB's own reading, which the guards on a number look at several times. */
export function lenientCast(text: string, type: ColumnType): string {
  return `TRY_CAST(${text} AS ${storageOf(type)})`;
}

/** NULL for text that might make a case for another type: 007 for text, 1.50 for more places, 1 for a number. */
function plainly(text: string, type: ColumnType, spelling: Spelling, direct: string): string {
  if (type === "timestamp") return toTimestamp(text, spelling);
  const isPlain =
    type === "date"
      ? `${text} LIKE '____-__-__'`
      : type === "boolean"
        ? `lower(${text}) IN ('true', 'false')`
        : type === "double"
          ? `${isUsual(text, type, direct)} AND (${text} >= '1' OR ${text} = '0' OR prefix(${text}, '0.') OR prefix(${text}, '-'))
            AND (strlen(${text}) <= 15 OR contains(${text}, '.')) AND NOT contains(${text}, 'E+')`
          : `${isUsual(text, type, direct)} ${type === "bigint" ? "" : `AND strlen(${text}) <= 15`}`;
  return `CASE WHEN ${isPlain} THEN ${direct} END`;
}

/** The typed value, or NULL where the text does not fit the type. `lenient` may name a column that holds `lenientCast`. */
export function castText(
  text: string,
  type: ColumnType,
  spelling: Spelling,
  lenient = lenientCast(text, type),
): string {
  if (type === "text") return text;
  if (spelling.plainOnly) return plainly(text, type, spelling, lenient);
  if (type === "boolean") return `coalesce(TRY_CAST(${text} AS BOOLEAN), TRY_CAST(${trimmed(text)} AS BOOLEAN))`;
  if (type === "date") return toDate(text, spelling);
  return type === "timestamp" ? toTimestamp(text, spelling) : toNumber(text, type, spelling, lenient);
}
