// What each column looks like, before the engine's casts put that to the test.
import { DUCKDB } from "@/lib/engine/duckdb/dialect";
import { trimmed } from "@/lib/engine/duckdb/read/casts";
import { ROW, type Table, type TableColumn } from "@/lib/engine/duckdb/read/table";
import type { Session } from "@/lib/engine/duckdb/session";
import { anyOf, quoteName } from "@/lib/engine/sql";
import { type ColumnType, parseColumnType } from "@/lib/model/contract/values";
import { SluiceError } from "@/lib/model/errors";
import { type PersonalKind, personalKindOf, personalKindOfValues, wordsOfName } from "@/lib/model/personal";

export type Mark = "." | ",";
type Look = "number" | "time" | "boolean" | "text";

export interface Shape {
  name: string;
  personal?: PersonalKind;
  /** Its type under each decimal mark. Undefined for a stored type that contracts have no name for. */
  types: Record<Mark, ColumnType | undefined>;
  /** It has only digits, but they are not amounts. */
  isCode?: boolean;
}

/** A column of which this share fits a type was meant to have that type. */
export const NEARLY_ALL = 0.75;

const SAMPLE_ROWS = 2000;
const LOOKS: [Look, RegExp][] = [
  [
    "time",
    /^(\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.] ?\d\d?[-/.] ?\d{4}|\d\d?\/\d\d?\/\d\d|\d\d[-.]\d\d[-.]\d\d|\d\d?[ -][a-z]{3,9}[ -]\d{2,4}|[a-z]{3,9} \d\d?,? \d{4})($|[T, ]+\d\d?:)/i,
  ],
  ["number", /^[+\-−]?((\d[\d.,'’\s]*|[.,]\d+)(e[+-]?\d+)?|nan|inf(inity)?)$|^\(\d[\d.,]*\)$|^\d[\d.,]*-$/i],
  ["boolean", /^(true|false)$/i],
];
const CODE_NAMES = /phone|\b(mobile|tel|fax|zip|zipcode|post(al)? ?code|plz|ssn|card (number|no)|ean|gtin|upc|isbn)$/;
const CODE_KINDS = new Set<PersonalKind | undefined>(["phone numbers", "card or account numbers", "IP addresses"]);

function lookOf(values: string[]): Look {
  const fits = (pattern: RegExp): number => values.filter((value) => pattern.test(value)).length;
  return LOOKS.find(([, pattern]) => values.length > 0 && fits(pattern) >= values.length * NEARLY_ALL)?.[0] ?? "text";
}

/** Values from all over the table, and for a column that is nearly empty the first that it has. */
async function sampleValues(session: Session, { relation, columns, rows }: Table): Promise<string[][]> {
  const texts = columns.map(({ name }) => `nullif(${trimmed(`left(${DUCKDB.asText(quoteName(name))}, 200)`)}, '')`);
  const sample = await session.rows<{ cells: (string | null)[] }>(
    `SELECT [${texts.join(", ")}] AS cells FROM ${relation} WHERE hash(${ROW}) % ${Math.ceil(rows / SAMPLE_ROWS) || 1} = 0`,
  );
  const values: string[][] = [];
  for (const [index, text] of texts.entries()) {
    const found = sample.flatMap(({ cells }) => cells[index] ?? []);
    const isSparse = found.length < 20 && rows > SAMPLE_ROWS;
    const first = isSparse
      ? await session.rows<{ text: string }>(
          `SELECT ${text} AS text FROM ${relation} WHERE ${text} IS NOT NULL LIMIT 200`,
        )
      : [];
    values.push([...found, ...first.map((row) => row.text)]);
  }
  return values;
}

/** Over all of a column's rows, since a sample would miss the one value that needs more room. */
interface Extent {
  hasTime?: boolean;
  hasLeadingZero?: boolean;
  isScientific?: boolean;
  hasLongId?: boolean;
  hasRounded?: boolean;
  length?: number;
  "."?: number;
  ","?: number;
}

function selectExtent(name: string, look: Look): string {
  const text = quoteName(name);
  if (look === "time") return `{hasTime: bool_or(contains(${text}, ':'))}`;
  if (look !== "number") return "NULL";
  const isNumber = `${DUCKDB.matches(text, String.raw`[\d\pZ.,'’+−()-]+`)}`;
  // Each regular expression stands behind a cheaper test that the usual value fails.
  const isPlain = `${DUCKDB.asNumber(text)} IS NOT NULL AND ${text} NOT LIKE '% '`;
  const places = (mark: Mark): string =>
    `'${mark}': max(CASE WHEN NOT contains(${text}, '${mark}') THEN NULL WHEN ${isPlain} THEN strlen(${text}) - instr(${text}, '${mark}')
      ELSE length(regexp_extract(${text}, '\\${mark}(\\d+)[)-]?\\s*$', 1)) END)::INTEGER`;
  const hasLetter = anyOf([..."eEnN"].map((letter) => `contains(${text}, '${letter}')`));
  return `{hasLeadingZero: bool_or(CASE WHEN ${text} < '1' THEN regexp_matches(${text}, '^\\s*0\\d+([.]\\d+)?\\s*$') END),
    isScientific: bool_or(CASE WHEN ${hasLetter} THEN regexp_matches(${text}, '(?i)^\\s*[+-]?([\\d.,]+e[+-]?\\d+|nan|inf|infinity)\\s*$') END),
    hasLongId: bool_or(CASE WHEN strlen(${text}) > 15 THEN regexp_matches(${text}, '^\\s*\\d{16,}\\s*$') END),
    hasRounded: bool_or(CASE WHEN contains(${text}, 'E+') THEN regexp_matches(${text}, '^\\s*\\d([.,]\\d{1,5})?E\\+\\d\\d\\s*$') END),
    length: max(CASE WHEN strlen(${text}) <= 15 THEN 0 WHEN length(${text}) > 15 AND ${isNumber} THEN length(${text}) ELSE 0 END)::INTEGER, ${places(".")}, ${places(",")}}`;
}

function numberType(extent: Extent, mark: Mark): ColumnType {
  const [places, length] = [extent[mark] ?? 0, extent.length ?? 0];
  // Among long ids, 1.23457E+17 is one that a spreadsheet rounded. A double would round all the others too.
  const isRoundedIds = extent.hasRounded && extent.hasLongId;
  if (!isRoundedIds && (extent.isScientific || places > 8)) return "double";
  if (places === 0 || isRoundedIds) return length > 19 ? "decimal(38,0)" : "bigint";
  return `decimal(${length > 0 || places > 3 ? 38 : 18},${Math.max(2, places)})`;
}

function storedType({ storage, family }: TableColumn): ColumnType | undefined {
  if (family === "integer")
    return /HUGEINT|UBIGINT/.test(storage) ? undefined : storage === "INTEGER" ? "integer" : "bigint";
  return family === "text" || family === "timestamp" ? family : parseColumnType(storage);
}

/** A first row of data would put its values into the contract as names. Years are common as headers. */
function refuseHeaderless({ columns, files }: Table, looks: Look[]): void {
  const typed = columns.flatMap(({ name }, index) =>
    looks[index] === "text" ? [] : lookOf([name]) === looks[index] && !/^(19|20)\d\d$/.test(name),
  );
  if ((typed.length > 0 && typed.every(Boolean)) || columns.some(({ name }) => personalKindOfValues([name])))
    throw new SluiceError(
      "invalid",
      `${files[0]?.name} starts with data, not with a header. Add a first line that names the columns.`,
    );
}

/** `telling` is a relation of all the values that could widen a type. */
export async function findShapes(session: Session, table: Table, telling = table.relation): Promise<Shape[]> {
  const { columns, isText, files } = table;
  if (columns.length === 0) throw new SluiceError("invalid", `${files[0]?.name} has no columns to describe.`);
  session.announce("Looking at the values");
  const samples = await sampleValues(session, table);
  const looks = samples.map((values) => (isText ? lookOf(values) : "text"));
  if (files[0]?.format === "csv") refuseHeaderless(table, looks);
  const selects = columns.map(({ name }, index) => `${selectExtent(name, looks[index] ?? "text")} AS "${index}"`);
  const extents = isText
    ? await session.row<Record<number, Extent | null>>(`SELECT count(*), ${selects.join(", ")} FROM ${telling}`)
    : {};
  return columns.map((column, index): Shape => {
    const { name } = column;
    const [values = [], look, extent] = [samples[index], looks[index], extents[index] ?? {}];
    // A flag such as email_verified says nothing about who someone is.
    const personal = look === "boolean" || column.family === "boolean" ? undefined : personalKindOf(name, values);
    const isCode =
      look === "number" &&
      (extent.hasLeadingZero || CODE_NAMES.test(wordsOfName(name)) || CODE_KINDS.has(personalKindOfValues(values)));
    const typeUnder = (mark: Mark): ColumnType | undefined => {
      if (!isText) return storedType(column);
      if (look === "number") return isCode ? "text" : numberType(extent, mark);
      return look === "time" ? (extent.hasTime ? "timestamp" : "date") : look;
    };
    return { name, personal, isCode, types: { ".": typeUnder("."), ",": typeUnder(",") } };
  });
}
