import * as z from "zod";
import { DatasetName } from "@/lib/model/fields";
import { InEnvironment, Paging, pageOf } from "./common";
import { ImportAccount } from "./imports";

/** To accept it, POST `from` to /api/v1/datasets/{into}/merge. */
export const SuggestedMerge = z.object({
  environment: z.string(),
  from: z.string().describe("The name that would become an alias."),
  into: z.string(),
  reason: z.string(),
});
export type SuggestedMerge = z.output<typeof SuggestedMerge>;

export const MergesQuery = InEnvironment.extend({
  dataset: DatasetName.optional().describe("Only those that involve this dataset."),
  limit: Paging.limit,
  cursor: z.coerce.number().int().min(0).default(0).describe("The `next` of the page before."),
});
export type MergesQuery = z.output<typeof MergesQuery>;

export const MergeList = pageOf(SuggestedMerge).extend({ total: z.number() });
export type MergeList = z.output<typeof MergeList>;

export const Dismissal = InEnvironment.extend({ from: DatasetName, into: DatasetName });
export type Dismissal = z.output<typeof Dismissal>;

export const FileAccount = ImportAccount.extend({
  merges: z.array(SuggestedMerge).describe("The first few suggestions for the datasets that it added."),
});
export type FileAccount = z.output<typeof FileAccount>;
