import * as z from "zod";
import { JudgedDiff } from "@/lib/model/diff/schema";
import { DatasetName } from "@/lib/model/fields";
import { InEnvironment, IsoTime } from "./common";
import { ByPosition } from "./position";

export const DiffReceipt = z.object({ id: z.number() });
export type DiffReceipt = z.output<typeof DiffReceipt>;

export const DiffsQuery = InEnvironment.extend({ ...ByPosition, dataset: DatasetName.optional() });
export type DiffsQuery = z.output<typeof DiffsQuery>;

const Filed = {
  id: z.number(),
  environment: z.string(),
  dataset: z.string().nullable(),
  sentBy: z.string(),
};

export const DiffEntry = z.object({
  ...Filed,
  at: IsoTime,
  a: z.string(),
  b: z.string(),
  equal: z.boolean(),
  summary: z.string(),
});
export type DiffEntry = z.output<typeof DiffEntry>;

export const DiffView = JudgedDiff.extend({
  ...Filed,
  withheld: z.string().nullable().describe("Says who may see values, to a caller who may not."),
  mayDelete: z.boolean(),
});
export type DiffView = z.output<typeof DiffView>;

/** What a diff takes from a contract. */
export const DiffTerms = z.object({
  dataset: z.string(),
  key: z.array(z.string()),
  timezone: z.string(),
  text: z.array(z.string()).describe("The columns that are declared as text."),
  cleared: z.array(z.string()).describe("The columns whose values a diff may hold."),
  masked: z.array(z.string()).describe("The columns that have a mask in place."),
});
export type DiffTerms = z.output<typeof DiffTerms>;
