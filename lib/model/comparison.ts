import * as z from "zod";
import { Count, Label, Text } from "./fields";

export const DIFFERENCES_KEPT = 100;

/** Text, so that sums keep every digit. Null where the key is missing on that side. */
const Amount = z
  .string()
  .regex(/^-?\d{1,40}(\.\d{1,40})?$/, "must be a number, as text")
  .nullable();

const Compared = { measure: Label, expected: Amount, loaded: Amount, difference: Amount.describe("loaded - expected") };

/** What a reconciliation found. The check's `passed` and `failed` count its keys. */
export const Comparison = z.strictObject({
  totals: z.array(z.strictObject(Compared)).max(DIFFERENCES_KEPT).describe("Each measure, summed over the keys."),
  differences: z
    .array(z.strictObject({ key: Text, ...Compared, missing: z.enum(["expected", "loaded"]).optional() }))
    .max(DIFFERENCES_KEPT)
    .describe("The first that are beyond the tolerance. `missing` names the side that lacks the key."),
  more: Count.describe("Differences that are not listed."),
});
export type Comparison = z.output<typeof Comparison>;
