// A spreadsheet often ends in a row of sums. Taken for a record, it would double every total.
import { parse } from "csv-parse/sync";
import type { Session } from "@/lib/engine/duckdb/session";
import type { SourceFile } from "@/lib/engine/files/find";
import { anyOf, quoteText } from "@/lib/engine/sql";
import { castText } from "./casts";
import type { CsvLayout } from "./csv-layout";
import { readLastLine } from "./text-file";

export interface TotalsRow {
  /** TRUE for every other row. */
  others: string;
  /** One of its numbers is the sum of its column, which proves that it is no record. */
  addsUp: boolean;
  text: string;
  /** The well-formed rows, with this one. */
  rows: number;
}

const LABEL =
  /^((grand )?totals?|sum|(gesamt)?(summe|ergebnis)|gesamt|total (général|general|geral)|totale|totaal|totalt|summa|suma|razem)\s*:?$/i;
const AMOUNT = /^\P{L}*\d\P{L}*$/u;
/** Fewer numbers add up to a later one by chance too often. */
const FEWEST_TERMS_UNLABELLED = 3;

/** TRUE if the totals row holds the sum of a column's other rows, under either decimal mark. */
function holdsSum(cell: string, isTotals: string, fewestTerms: number): string {
  const text = `regexp_replace(${cell}, '\\p{Sc}', '', 'g')`;
  return anyOf(
    ([".", ","] as const).map((decimal) => {
      const value = castText(text, "double", { decimal, timezone: "UTC" });
      const [total, sum] = [isTotals, `NOT ${isTotals}`].map((rows) => `fsum(${value}) FILTER (WHERE ${rows})`);
      const terms = `count(nullif(${value}, 0)) FILTER (WHERE NOT ${isTotals})`;
      return `(${terms} >= ${fewestTerms} AND ${total} <> 0 AND abs(${total} - ${sum}) <= 1e-12 * abs(${total}))`;
    }),
  );
}

/** Each call of `from` gives a FROM clause for the file's cells, as c0, c1 and so on. */
export async function findTotalsRow(
  session: Session,
  file: SourceFile,
  { delimiter, header }: CsvLayout,
  from: () => string,
): Promise<TotalsRow | undefined> {
  const text = await readLastLine(file, delimiter);
  const [cells = []] = parse(text, { delimiter, skip_records_with_error: true });
  const filled = cells.flatMap((cell, index) => (cell.trim() ? { cell, name: `c${index}` } : []));
  const label = filled.slice(0, 1).find(({ cell }) => LABEL.test(cell.trim()));
  const amounts = filled.filter(({ cell }) => AMOUNT.test(cell));
  const isBare = amounts.length + (label ? 1 : 0) === filled.length && filled.length < cells.length;
  const mayBeTotals = label !== undefined || (isBare && cells[0] === "");
  if (!mayBeTotals || cells.length !== header.length || amounts.length === 0) return undefined;
  const isTotals = label ? `(${label.name} IS NOT DISTINCT FROM ${quoteText(label.cell)})` : "(c0 IS NULL)";
  const sums = amounts.map(({ name }) => holdsSum(name, isTotals, label ? 1 : FEWEST_TERMS_UNLABELLED));
  const { rows, alike, addsUp } = await session.row<{ rows: number; alike: number; addsUp: boolean }>(`
    SELECT count(*) AS "rows", count(*) FILTER (WHERE ${isTotals}) AS alike, (${anyOf(sums)}) IS TRUE AS "addsUp" FROM ${from()}`);
  // A word that other rows have too is a value, and a full row that sums nothing is a record of something called Total.
  if (alike !== 1 || !(addsUp || (label && isBare))) return undefined;
  return { others: `NOT ${isTotals}`, addsUp, text, rows };
}

/** Adds the row to a SELECT of malformed lines. It is the last record, and they all come before it. */
export function asMalformed({ rows, text }: TotalsRow, malformed: string | undefined): string {
  const line = `SELECT ${rows}::BIGINT + ${malformed ? `(SELECT count(*) FROM (${malformed}))` : 0} AS record, ${quoteText(text)} AS text`;
  return malformed ? `${malformed} UNION ALL ${line}` : line;
}
