import { CsvError, type InfoRecord, type Options } from "csv-parse";
import { parse } from "csv-parse/sync";
import { withoutStacks } from "@/lib/model/errors";
import { cellsSpanRows, SWALLOWS_ROWS } from "@/lib/model/stray-quotes";
import { invalid, type JsonDocument } from "./documents";

const DELIMITERS = [",", ";", "\t", "|"];
const TITLE_LINES = 20;

const CAUSES: Partial<Record<CsvError["code"], string>> = {
  CSV_QUOTE_NOT_CLOSED: "a quoted cell is never closed. Was the file cut off?",
  CSV_INVALID_CLOSING_QUOTE: "a quote inside a quoted cell is not doubled",
  INVALID_OPENING_QUOTE: "a cell holds a quote, but is not quoted itself",
};

/** "Event Type" and "event_type" are one column. */
export function columnName(heading: string): string {
  return heading
    .replaceAll('"', "")
    .trim()
    .toLowerCase()
    .replace(/[\s-]+/g, "_");
}

export interface CsvLayout {
  delimiter: string;
  /** The header's, from 1. */
  line: number;
}

/** Finds the first line near the top that has a heading which `isKey` knows. It is given `columnName`s. */
export function findHeader(text: string, isKey: (column: string) => boolean): CsvLayout | undefined {
  const top = text.slice(0, 65_536).split(/\r\n|\n|\r/, TITLE_LINES);
  for (const [index, line] of top.entries()) {
    const delimiter = DELIMITERS.find((each) => line.includes(each) && line.split(each).map(columnName).some(isKey));
    if (delimiter) return { delimiter, line: index + 1 };
  }
  return undefined;
}

/** Every record from the header on. `options` are the parser's. */
export function parseCsv(text: string, { delimiter, line }: CsvLayout, options: Options = {}): string[][] {
  try {
    return withoutStacks(() =>
      parse(text, {
        delimiter,
        // Spark's own CSV writer escapes quotes with a backslash.
        escape: ['"{\\"', '"[\\"', '"[{\\"'].some((start) => text.includes(start)) ? "\\" : '"',
        record_delimiter: ["\r\n", "\n", "\r"],
        from_line: line,
        relax_column_count: true,
        skip_records_with_empty_values: true,
        ...options,
      }),
    );
  } catch (error) {
    // The parser's own message quotes the cell.
    if (error instanceof CsvError) throw invalid(`line ${error.lines}`, CAUSES[error.code] ?? "this is not valid CSV");
    throw error;
  }
}

export function refuseJoinedRows(cells: string[], { delimiter }: CsvLayout, columns: number, place: string): void {
  if (cellsSpanRows(cells, delimiter, columns))
    throw invalid(place, `the row ${SWALLOWS_ROWS} If the value really has several lines, export the table as JSON`);
}

/** The rows of a CSV file as objects, or undefined when no line near the top names `keyColumn`. */
export function readCsv(text: string, keyColumn: string): JsonDocument[] | undefined {
  const layout = findHeader(text, (column) => column === keyColumn);
  if (!layout) return undefined;

  const rows: JsonDocument[] = [];
  let columns: string[] | undefined;
  let keyIndex: number | undefined;
  const takeRow = (cells: string[], { lines }: InfoRecord): null => {
    columns ??= cells.map(columnName);
    keyIndex ??= columns.indexOf(keyColumn);
    // The header, which comes again where two exports were joined.
    if (columnName(cells[keyIndex] ?? "") === keyColumn) return null;
    const place = `line ${lines}`;
    refuseJoinedRows(cells, layout, columns.length, place);
    if (cells.slice(columns.length).some(Boolean)) throw invalid(place, "the row has more cells than the header");
    // The first row tells the format. Filling every short one would let a small file grow with its header's width.
    const filled = rows.length === 0 ? columns : columns.slice(0, cells.length);
    const entries = filled.map((name, index) => [name, /^(null)?$/i.test(cells[index] ?? "") ? null : cells[index]]);
    rows.push({ value: Object.fromEntries(entries), place });
    return null;
  };
  parseCsv(text, layout, { trim: true, on_record: takeRow });
  return rows;
}
