import { Readable } from "node:stream";
import { setImmediate as nextTurn } from "node:timers/promises";
import { stringify } from "csv-stringify/sync";
import { chunksOf } from "@/lib/model/collections";

type Cell = string | number | null;

const NEGATIVE_NUMBER = /^-\d+(\.\d+)?$/;
const ROWS_PER_TURN = 500;

/** A spreadsheet runs a cell that starts with =, +, - or @, unless it is just a number. */
function toCsv(lines: Cell[][]): string {
  // A cell with options of its own takes many times as long, so only the exceptions get them.
  const string = (value: string): string | { value: string; escape_formulas: false } =>
    NEGATIVE_NUMBER.test(value) ? { value, escape_formulas: false } : value;
  return stringify(lines, { quoted_string: true, escape_formulas: true, cast: { string } });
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
  async function* chunks(): AsyncIterable<Cell[][]> {
    yield [Object.keys(columns)];
    for (const some of chunksOf(rows, ROWS_PER_TURN)) {
      yield some.map((row) => cells.map((cell) => cell(row)));
      await nextTurn();
    }
  }
  return csvStream(fileName, chunks());
}
