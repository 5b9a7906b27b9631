// Rows that two stray quotes have made into one would be neither checked nor counted.
import type { Session } from "@/lib/engine/duckdb/session";
import type { SourceFile } from "@/lib/engine/files/find";
import { anyOf, quoteName, quoteText } from "@/lib/engine/sql";
import { SluiceError } from "@/lib/model/errors";
import { cellsSpanRows, SWALLOWS_ROWS, spansRows } from "@/lib/model/stray-quotes";
import type { CsvLayout } from "./csv-layout";
import { OWN, RAW, type TableColumn } from "./table";

/** A file with more has line breaks in its values on purpose. */
const MOST_SUSPECTS = 1000;

function hasBreak(text: string): string {
  return `(contains(${text}, e'\\n') OR contains(${text}, e'\\r'))`;
}

/** TRUE for a row that has a line break in a value. */
export const LINE_BREAK = `${OWN}line_break`;

/** Adds LINE_BREAK to a SELECT of typed columns. A typed value with a line break does not fit, and so is in RAW. */
export function withLineBreak(select: string, columns: TableColumn[]): string {
  const texts = columns.flatMap(({ name, storage }) => (storage === "VARCHAR" ? quoteName(name) : []));
  const misfits = `CASE WHEN ${RAW} IS NOT NULL THEN ${hasBreak(`array_to_string(${RAW}, '')`)} END`;
  return `SELECT *, ${anyOf([...texts.map(hasBreak), misfits])} AS ${LINE_BREAK} FROM (${select})`;
}

/** Spares the usual file a second pass. */
export async function holdsLineBreaks(session: Session, relation: string): Promise<boolean> {
  return (await session.rows(`SELECT 1 AS one FROM ${relation} WHERE ${LINE_BREAK} LIMIT 1`)).length > 0;
}

/** Each call of `from` gives a FROM clause for the file's cells, as c0, c1 and so on. */
export async function refuseSwallowingCells(
  session: Session,
  file: SourceFile,
  { delimiter, header }: CsvLayout,
  from: () => string,
): Promise<void> {
  const cells = header.map((_, index) => `c${index}`);
  const isSuspect = anyOf(
    cells.map(
      (cell) => `CASE WHEN ${hasBreak(cell)} THEN len(split(${cell}, ${quoteText(delimiter)})) >= ${cells.length} END`,
    ),
  );
  const suspects = await session.rows<{ record: number; cells: string }>(`
    SELECT record, to_json([${cells.join(", ")}])::VARCHAR AS cells FROM (SELECT row_number() OVER () AS record, * FROM ${from()})
    WHERE ${isSuspect} LIMIT ${MOST_SUSPECTS}`);
  const found = suspects.find((suspect) => cellsSpanRows(JSON.parse(suspect.cells), delimiter, cells.length));
  if (found) {
    const advice = "If the value really has several lines, set source.multiline: true.";
    throw new SluiceError("invalid", `${file.name}: row ${found.record} ${SWALLOWS_ROWS} ${advice}`);
  }
}

/** Stray quotes in different columns leave a record with the wrong number of cells, which DuckDB rejects. */
export async function refuseSwallowingRejects(
  session: Session,
  file: SourceFile,
  { delimiter, header }: CsvLayout,
  lines: string,
): Promise<void> {
  const suspects = await session.rows<{ line: number; text: string }>(
    `SELECT line, text FROM ${lines} WHERE ${hasBreak("text")} ORDER BY line LIMIT ${MOST_SUSPECTS}`,
  );
  const found = suspects.find(({ text }) => spansRows(text, delimiter, header.length));
  if (found) throw new SluiceError("invalid", `${file.name}: line ${found.line} ${SWALLOWS_ROWS}`);
}
