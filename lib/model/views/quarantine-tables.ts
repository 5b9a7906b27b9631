import * as z from "zod";
import { DatasetName, Label, LongText } from "@/lib/model/fields";
import { LIMITS } from "@/lib/model/limits";

const Time = z
  .int()
  .min(0)
  .refine((at) => at <= Date.now() + LIMITS.futureMs, "is over an hour ahead of the server's clock");

/** Checked in place, since a copy would cost as much as storing the row. */
const Values = z
  .custom<Record<string, string | null>>(
    (values) =>
      typeof values === "object" &&
      values !== null &&
      !Array.isArray(values) &&
      Object.values(values).every((value) => value === null || typeof value === "string"),
    "must have text or null for each column",
  )
  .meta({ type: "object" });

/** One piece of a pull. With no rows, it only asks for the memory. */
export const SentTableRows = z.strictObject({
  dataset: DatasetName,
  rows: z
    .array(
      z.strictObject({
        at: Time.describe("When it was quarantined, in milliseconds since 1970."),
        keys: z
          .array(z.string().regex(/^[\w-]{1,40}$/))
          .min(1)
          .max(3)
          .describe("It is known already if any of these is."),
        reasons: z.array(Label).min(1, "needs at least one reason"),
        origin: Label.optional(),
        run: Label.optional(),
        values: Values,
      }),
    )
    .max(10_000)
    .default([]),
  read: z
    .strictObject({ from: Time, until: Time })
    .optional()
    .describe("The times for which the table has no other rows."),
  memory: LongText.max(LIMITS.formBytes).optional().describe("Given back to the next pull."),
});
export type SentTableRows = z.input<typeof SentTableRows>;

export const TakenTableRows = z.object({
  added: z.number(),
  notes: z.array(z.string()),
  memory: z.string().nullable().describe("Only in the answer to a piece with no rows."),
});
export type TakenTableRows = z.output<typeof TakenTableRows>;
