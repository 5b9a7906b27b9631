import { Readable } from "node:stream";
import { stringify } from "csv-stringify/sync";

type Cell = string | number | null;

const NEGATIVE_NUMBER = /^-\d+(\.\d+)?$/;

/** A spreadsheet runs a cell that starts with =, +, - or @, unless it is just a number. */
function toCsv(lines: Cell[][]): string {
  const string = (value: string): { value: string; escape_formulas: boolean } => ({
    value,
    escape_formulas: !NEGATIVE_NUMBER.test(value),
  });
  return stringify(lines, { quoted_string: true, cast: { string } });
}

/** A download that is written as it is read. `fileName` must come from the source, not from input. */
export function csvStream(fileName: string, chunks: AsyncIterable<Cell[][]> | Iterable<Cell[][]>): Response {
  async function* bytes(): AsyncIterable<Buffer> {
    // Without the mark a spreadsheet guesses the encoding.
    yield Buffer.from("\ufeff");
    for await (const lines of chunks) yield Buffer.from(toCsv(lines));
  }
  return new Response(Readable.toWeb(Readable.from(bytes(), { objectMode: false })) as ReadableStream, {
    headers: { "content-type": "text/csv; charset=utf-8", "content-disposition": `attachment; filename="${fileName}"` },
  });
}

/** A download with one column for each entry of `columns`. */
export function csvResponse<Row>(fileName: string, columns: Record<string, (row: Row) => Cell>, rows: Row[]): Response {
  const cells = Object.values(columns);
  return csvStream(fileName, [[Object.keys(columns), ...rows.map((row) => cells.map((cell) => cell(row)))]]);
}
