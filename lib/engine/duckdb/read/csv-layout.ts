// Where a CSV file's header is and what parts its cells. DuckDB's sniffer takes a title for the header, and knows
// nothing of the columns that the contract expects.
import { parse } from "csv-parse/sync";
import { columnKey } from "@/lib/model/contract/faults";
import type { ReadRequest } from "./table";

export interface CsvLayout {
  delimiter: string;
  /** Lines above the header. */
  skip: number;
  header: string[];
}

const DELIMITERS = [",", ";", "\t", "|"];
const ROWS_SEARCHED = 40;

interface Candidate extends CsvLayout {
  /** Compared in order. */
  score: number[];
}

const isFilled = (cell: string): boolean => cell.trim() !== "";

const holdsNumber = (row: string[]): boolean => row.some((cell) => /^[\s.,+-]*\d[\d\s.,:/-]*$/.test(cell));

/** Merged cells that group a spreadsheet's columns are saved as a mostly empty row, above a full row of names. */
function groupsColumns(row: string[], header: string[], below: string[]): boolean {
  const areNames = header.every(isFilled) && !holdsNumber(header) && holdsNumber(below);
  return areNames && row.length === header.length && row.filter(isFilled).length * 2 <= row.length;
}

/** Whether the rows above a header could be titles: lone first cells, groups, or rows that a gap sets apart from names. */
function areTitles(above: string[][], header: string[], below: string[] = []): boolean {
  const gap = holdsNumber(header) ? -1 : above.findLastIndex((row) => !row.some(isFilled));
  return above.slice(gap + 1).every((row) => !row.slice(1).some(isFilled) || groupsColumns(row, header, below));
}

function candidatesFor(head: string, delimiter: string, wanted: Set<string>): Candidate[] {
  const options = {
    delimiter,
    info: true,
    to: ROWS_SEARCHED,
    record_delimiter: ["\r\n", "\n", "\r"],
    skip_records_with_error: true,
  };
  const records = parse(head, { ...options, relax_column_count: true, relax_quotes: true }) as unknown as {
    record: string[];
  }[];
  const rows = records.map(({ record }, skip) => ({
    header: record,
    skip,
    filled: record.filter(isFilled).length,
  }));
  const withText = rows.filter(({ filled }) => filled > 0);
  return withText.map(({ header, skip, filled }, position) => {
    const named = new Set(header.map(columnKey).filter((key) => wanted.has(key))).size;
    const alike = withText.filter((other) => other.header.length === header.length).length;
    // Rows are never passed over for their shape alone.
    const mayBeFirst = areTitles(
      rows.slice(0, skip).map((row) => row.header),
      header,
      withText[position + 1]?.header,
    );
    // A spreadsheet pads its title with empty cells to the table's width.
    const isWide = filled > 1 && filled * 2 > header.length && (position === 0 || alike * 2 >= withText.length);
    return { delimiter, skip, header, score: [named, Number(mayBeFirst), Number(isWide), alike, header.length] };
  });
}

function outranks(a: Candidate, b: Candidate): number {
  const index = a.score.findIndex((value, position) => value !== b.score[position]);
  return index < 0 ? 0 : (b.score[index] ?? 0) - (a.score[index] ?? 0);
}

/** The first row that names most of the contract's columns, or else the first below any titles. */
export function findLayout(head: string, { source, declared, mentioned }: ReadRequest): CsvLayout | undefined {
  const wanted = new Set([...(declared.size > 0 ? declared.keys() : mentioned)].map(columnKey));
  const [firstLine = ""] = head.split(/[\r\n]/, 1);
  const delimiters = source.delimiter ? [source.delimiter] : DELIMITERS;
  // The usual file needs no search.
  for (const delimiter of source.skip ? [] : delimiters) {
    const header = firstLine.split(delimiter);
    const named = header.filter((cell) => wanted.has(columnKey(cell))).length;
    if (named > 1 && named === wanted.size && !firstLine.includes('"')) return { delimiter, skip: 0, header };
  }
  const candidates = delimiters.flatMap((delimiter) => candidatesFor(head, delimiter, wanted));
  return candidates
    .filter(({ skip }) => skip >= (source.skip ?? 0) && skip === (source.skip ?? skip))
    .sort(outranks)[0];
}
