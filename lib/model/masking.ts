/** The same for every masked value, so that it gives away neither a length nor a null. */
export const MASK = "••••••";

export type RowValues = Record<string, string | null>;

/** Who may see a dataset's quarantined rows, as a sentence. */
export function whoSeesRows(owner: string | null): string {
  return owner === null
    ? "Only admins can see the rows, as this dataset has no owner."
    : `Only stewards of ${owner}, and admins, can see the rows.`;
}
