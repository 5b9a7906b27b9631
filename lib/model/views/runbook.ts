import * as z from "zod";
import { Label, Text } from "@/lib/model/fields";
import { IsoTime, OneDataset } from "./common";

export const FirstStepView = z.object({
  check: z.string().nullable().describe("Null for the whole dataset's step."),
  step: z.string(),
});

export const RunbookEntry = FirstStepView.extend({
  typed: z.object({ by: z.string(), at: IsoTime }).nullable().describe("Null when the step is the contract's."),
  contractStep: z.string().nullable().describe("What the contract says. A typed step takes its place."),
});
export type RunbookEntry = z.output<typeof RunbookEntry>;

/** Strict, so that a misspelt `check` cannot overwrite the whole dataset's step. */
export const RunbookChange = z.strictObject({
  ...OneDataset.shape,
  check: Label.nullish().describe("Without it the step is for the whole dataset."),
  step: Text.trim().nullable().describe("Null or empty removes the typed step, which brings back the contract's."),
});
export type RunbookChange = z.output<typeof RunbookChange>;
