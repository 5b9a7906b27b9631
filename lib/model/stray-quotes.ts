// Two stray quotes in a CSV file make one valid cell of all the rows between them.

const BREAK = /\r\n?|\n/;

export const SWALLOWS_ROWS = "has a quoted cell whose lines look like rows of their own. Are its two quotes stray?";

function startsWithDigit(line: string): boolean {
  return /^[\s"]*\d/.test(line);
}

/** Whether each of a record's lines would be a whole row, and start like the others, if its quotes meant nothing. */
export function spansRows(record: string, delimiter: string, columns: number): boolean {
  const [first = "", ...others] = record.split(BREAK).filter((line) => line !== "");
  // With one column, any line is a whole row.
  const isRow = (line: string): boolean =>
    columns === 1 || (line.split(delimiter).length === columns && startsWithDigit(line) === startsWithDigit(first));
  return others.length > 0 && isRow(first) && others.every(isRow);
}

function hasBreak(cell: string | null): boolean {
  return cell !== null && (cell.includes("\n") || cell.includes("\r"));
}

/** The same for a record that was read into cells. */
export function cellsSpanRows(cells: (string | null)[], delimiter: string, columns: number): boolean {
  if (!cells.some(hasBreak)) return false;
  const record = cells.map((cell) => (hasBreak(cell) ? cell : cell?.replaceAll(delimiter, " "))).join(delimiter);
  return spansRows(record, delimiter, columns);
}
