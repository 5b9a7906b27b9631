// How a file spells its numbers and dates. It is first read the usual way, and the values that did not fit are the
// evidence: all of the file's, not a sample's.

import { DUCKDB } from "@/lib/engine/duckdb/dialect";
import type { Session } from "@/lib/engine/duckdb/session";
import { quoteName } from "@/lib/engine/sql";
import { sumBy } from "@/lib/model/collections";
import { isNumeric } from "@/lib/model/contract/values";
import { SluiceError } from "@/lib/model/errors";
import { dateIn, datePartOf, isNumberIn, type Spelling } from "./casts";
import { RAW, type ReadRequest, type TableColumn } from "./table";

export interface Spellings {
  decimal?: Spelling["decimal"];
  dateFormats: Map<string, string>;
}

interface Staged {
  relation: string;
  file: string;
  columns: TableColumn[];
  delimiter?: string;
}

/** How many of a column's misfits could be numbers, and how many dates. */
interface Misfits {
  position: number;
  numbers: number;
  dates: number;
}

const DAY_FIRST = ["%d/%m/%Y", "%d-%m-%Y"];
const MONTH_FIRST = ["%m/%d/%Y", "%m-%d-%Y"];
const UNAMBIGUOUS = [
  "%d.%m.%Y",
  "%d. %m. %Y",
  "%Y%m%d",
  "%Y.%m.%d",
  "%d %b %Y",
  "%d-%b-%Y",
  "%d %B %Y",
  "%b %d, %Y",
  "%B %d, %Y",
  "%b %d %Y",
  "%d-%b-%y",
];
const FORMATS = [...DAY_FIRST, ...MONTH_FIRST, ...UNAMBIGUOUS];

/** Whether the values that did fit a column are evidence too. */
export function showsSpelling({ family }: TableColumn): boolean {
  return /decimal|float|date|timestamp/.test(family);
}

/** A relation of the distinct misfits in some columns: `position`, `text`, and their number `n`. */
function misfitsIn({ relation }: Staged, columns: TableColumn[]): string {
  return `(SELECT position, text, count(*) AS n
    FROM (SELECT generate_subscripts(${RAW}, 1) AS position, unnest(${RAW}) AS text FROM ${relation} WHERE ${RAW} IS NOT NULL)
    WHERE text IS NOT NULL AND position IN (${columns.map(({ rawIndex }) => rawIndex).join(", ")}) GROUP BY ALL)`;
}

async function findDecimal(session: Session, staged: Staged, columns: TableColumn[]): Promise<Spellings["decimal"]> {
  const [comma, point] = [isNumberIn("text", ","), isNumberIn("text", ".")];
  const sum = (filter: string): string => `coalesce(sum(n) FILTER (WHERE ${filter}), 0)`;
  const fractions = columns
    .filter(({ family }) => family !== "integer")
    .map(({ name }) => `count(*) FILTER (WHERE ${quoteName(name)} % 1 <> 0)`);
  const found = await session.row<Record<"commas" | "points" | "grouped" | "dotted" | "position", number>>(`
    SELECT ${sum("comma AND NOT point")} AS commas,
      ${sum("point AND NOT comma")} + (SELECT ${fractions.join(" + ") || "0 * count(*)"} FROM ${staged.relation}) AS points,
      ${sum("point AND contains(text, ',')")} AS grouped, ${sum("point AND comma AND contains(text, '.')")} AS dotted,
      min(position) FILTER (WHERE point AND comma) AS position
    FROM (SELECT *, ${comma} AS comma, ${point} AS point FROM ${misfitsIn(staged, columns)})`);
  if (found.commas > found.points) return ",";
  if (found.points > 0) return found.grouped > 0 || staged.delimiter === ";" ? "." : undefined;
  if (found.grouped === 0 && (found.dotted === 0 || staged.delimiter !== ";")) return undefined;
  const column = columns.find(({ rawIndex }) => rawIndex === found.position)?.name;
  throw new SluiceError(
    "invalid",
    `${staged.file}: ${column} has numbers like ${found.grouped > 0 ? "1,234" : "1.234"}, whose mark could group thousands or begin decimals, and no other value tells. Set source.decimal to "." or ",".`,
  );
}

/** How many numbers do not fit their types. */
export async function countMisfitNumbers(session: Session, staged: Staged): Promise<number> {
  const columns = staged.columns.filter(({ rawIndex, family }) => rawIndex && /integer|decimal|float/.test(family));
  const sql = `SELECT coalesce(sum(n), 0) AS misfits FROM ${misfitsIn(staged, columns)}`;
  return (await session.row<{ misfits: number }>(sql)).misfits;
}

interface DateEvidence {
  position: number;
  /** For each of FORMATS. */
  fits: number[];
  dayFirst: number;
  monthFirst: number;
  either: number;
  shortYears: number;
}

async function findDateFormats(
  session: Session,
  staged: Staged,
  columns: TableColumn[],
): Promise<Spellings["dateFormats"]> {
  const sum = (filter: string): string => `coalesce(sum(n) FILTER (WHERE ${filter}), 0)::DOUBLE`;
  const readAs = (formats: string[]): string =>
    `coalesce(${formats.map((format) => dateIn("date", format)).join(", ")})`;
  const evidence = await session.rows<DateEvidence>(`
    SELECT position, [${FORMATS.map((format) => sum(`${dateIn("date", format)} IS NOT NULL`)).join(", ")}] AS fits,
      ${sum("dmy IS NOT NULL AND mdy IS NULL")} AS "dayFirst", ${sum("mdy IS NOT NULL AND dmy IS NULL")} AS "monthFirst",
      ${sum("dmy <> mdy")} AS either, ${sum(DUCKDB.matches("date", String.raw`\d\d?[/.-]\d\d?[/.-]\d\d`))} AS "shortYears"
    FROM (SELECT *, ${readAs(DAY_FIRST)} AS dmy, ${readAs(MONTH_FIRST)} AS mdy
      FROM (SELECT position, ${datePartOf("text")} AS date, sum(n) AS n FROM ${misfitsIn(staged, columns)} GROUP BY ALL))
    GROUP BY position`);
  const { usual } = await session.row<{ usual: number[] }>(
    `SELECT [${columns.map(({ name }) => `count(${quoteName(name)})::DOUBLE`).join(", ")}] AS usual FROM ${staged.relation}`,
  );
  // A few strays in a column of year-first dates are broken rows, not another spelling.
  const respelt = columns.flatMap(({ name, rawIndex }, index) => {
    const found = evidence.find(({ position }) => position === rawIndex);
    return found && Math.max(found.shortYears, ...found.fits) > (usual[index] ?? 0) ? [{ name, ...found }] : [];
  });
  const total = (field: "dayFirst" | "monthFirst"): number => sumBy(respelt, (column) => column[field]);
  const refuse = (column: string, why: string): SluiceError =>
    new SluiceError(
      "invalid",
      `${staged.file}: ${column} has ${why}. Set source.dateFormat, for example to DD/MM/YYYY or MM/DD/YYYY.`,
    );

  return new Map(
    respelt.map(({ name, fits, dayFirst, monthFirst, either, shortYears }) => {
      if (shortYears > Math.max(...fits))
        throw refuse(name, "dates like 03/04/26, in which any part could be the year");
      if (dayFirst > 0 && monthFirst > 0)
        throw refuse(name, "some dates with the day first and some with the month first");
      // A column that does not tell by itself follows the file's other columns.
      const [days, months] =
        dayFirst + monthFirst > 0 ? [dayFirst, monthFirst] : [total("dayFirst"), total("monthFirst")];
      if (either > 0 && days > 0 === months > 0) {
        throw refuse(name, "dates like 03/04/2026, which could be 3 April or March 4, and no other value tells");
      }
      const ruledOut = months > 0 ? DAY_FIRST : MONTH_FIRST;
      const scores = FORMATS.map((format, index) => (ruledOut.includes(format) ? -1 : (fits[index] ?? 0)));
      return [name, FORMATS[scores.indexOf(Math.max(...scores))] ?? ""];
    }),
  );
}

/** What differs from the usual spelling and the contract leaves open. A file that is truly ambiguous is refused. */
export async function findSpellings(
  session: Session,
  staged: Staged,
  { source, declared, plainOnly }: ReadRequest,
): Promise<Spellings> {
  const checked = staged.columns.filter(({ rawIndex }) => rawIndex);
  if (checked.length === 0 || plainOnly) return { dateFormats: new Map() };
  const misfits = await session.rows<Misfits>(`
    SELECT position, count(*) FILTER (WHERE regexp_matches(text, '^[^a-df-zA-DF-Z]*[.,][^a-df-zA-DF-Z]*$')) AS numbers,
      count(*) FILTER (WHERE regexp_matches(text, '\\d.*\\d.*\\d')) AS dates
    FROM (SELECT generate_subscripts(${RAW}, 1) AS position, unnest(${RAW}) AS text FROM ${staged.relation} WHERE ${RAW} IS NOT NULL)
    WHERE text IS NOT NULL GROUP BY position`);
  const has = ({ rawIndex }: TableColumn, what: "numbers" | "dates"): boolean =>
    misfits.some((each) => each.position === rawIndex && each[what] > 0);
  const numbers = checked.filter(({ name }) => !source.decimal && isNumeric(declared.get(name)?.type ?? "text"));
  const dates = checked.filter(
    (column) =>
      /date|timestamp/.test(column.family) &&
      !source.dateFormat &&
      !declared.get(column.name)?.dateFormat &&
      has(column, "dates"),
  );
  return {
    decimal: numbers.some((column) => has(column, "numbers")) ? await findDecimal(session, staged, numbers) : undefined,
    dateFormats: dates.length > 0 ? await findDateFormats(session, staged, dates) : new Map(),
  };
}
