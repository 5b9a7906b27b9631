/** The same for every masked value, so that it gives away neither a length nor a null. */
export const MASK = "••••••";

export type RowValues = Record<string, string | null>;

export interface MaskedRows {
  columns: { name: string; masked: boolean }[];
  rows: RowValues[];
}

/**
 * Masks every column that is not cleared. Each row gets every masked column of the others, since some senders
 * write a null by leaving its column out.
 */
export function maskRows(rows: readonly RowValues[], cleared: ReadonlySet<string>): MaskedRows {
  const names = [...new Set(rows.flatMap((row) => Object.keys(row)))];
  const shown = (row: RowValues, name: string): string | null => {
    if (!cleared.has(name)) return MASK;
    return Object.hasOwn(row, name) ? (row[name] ?? null) : null;
  };
  return {
    columns: names.map((name) => ({ name, masked: !cleared.has(name) })),
    rows: rows.map((row) => Object.fromEntries(names.map((name) => [name, shown(row, name)]))),
  };
}

/** Who may see a dataset's quarantined rows, as a sentence. */
export function whoSeesRows(owner: string | null): string {
  return owner === null
    ? "Only admins can see the rows, as this dataset has no owner."
    : `Only stewards of ${owner}, and admins, can see the rows.`;
}
