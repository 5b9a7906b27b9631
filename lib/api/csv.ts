import { stringify } from "csv-stringify/sync";

type Cell = string | number | null;

/** A download with one column for each entry of `columns`. `fileName` must come from the source, not from input. */
export function csvResponse<Row>(fileName: string, columns: Record<string, (row: Row) => Cell>, rows: Row[]): Response {
  const cells = Object.values(columns);
  const text = stringify([Object.keys(columns), ...rows.map((row) => cells.map((cell) => cell(row)))], {
    // A spreadsheet runs a cell that starts with =, +, - or @, and without the mark it guesses the encoding.
    escape_formulas: true,
    quoted_string: true,
    bom: true,
  });
  return new Response(text, {
    headers: { "content-type": "text/csv; charset=utf-8", "content-disposition": `attachment; filename="${fileName}"` },
  });
}
