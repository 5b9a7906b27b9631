// dbt's `unique` and `accepted_values` group the rows that break them, so their count is of values and not of rows.
import { counted } from "./format";

const SENTENCES = new Map<string, [one: string, many: string]>([
  ["unique", ["value is repeated.", "values are repeated."]],
  ["accepted_values", ["value is not accepted.", "values are not accepted."]],
]);

/** What a dbt test's count means, where it is not rows. */
export function describeFailedValues(testType: string | undefined, failed: number | undefined): string | undefined {
  const sentence = SENTENCES.get(testType ?? "");
  return sentence && failed ? counted(failed, ...sentence) : undefined;
}

/** What a result's failed count is of. */
export function failedUnitOf({ message }: { message: string | null }): "value" | "row" {
  return /^[\d,]+ (value is|values are) (repeated|not accepted)\b/.test(message ?? "") ? "value" : "row";
}
