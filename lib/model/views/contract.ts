import * as z from "zod";
import { eventTime, Label, LongText } from "@/lib/model/fields";
import { InEnvironment, IsoTime, OneDataset } from "./common";
import { ByPosition } from "./position";

/** Strict, so that a misspelt `at` cannot make an old contract the current one. */
export const SentContract = z.strictObject({
  ...InEnvironment.shape,
  text: LongText.describe("The contract's file, as YAML."),
  table: Label.optional().describe("Which table is meant, in an ODCS contract that describes several."),
  file: Label.optional().describe("Its absolute path, for a server that is to run it or deliver to its target."),
  at: eventTime("refuse").optional().describe("When it was in use. Now unless set."),
});
export type SentContract = z.output<typeof SentContract>;

export const ContractReceipt = z.object({
  dataset: z.string(),
  version: z.string(),
  notice: z.string().nullable().describe("Says so when its owner was refused, or it lacks an approved promotion."),
});
export type ContractReceipt = z.output<typeof ContractReceipt>;

export const OneContract = OneDataset.extend({ version: Label });
export type ContractQuery = OneDataset & { version?: string };

export const ContractsQuery = OneDataset.extend(ByPosition);
export type ContractsQuery = z.output<typeof ContractsQuery>;

const Entry = z.object({
  number: z.number().describe("Its place in the history, from 1."),
  version: z.string().describe("Names the text."),
  at: IsoTime,
  sentBy: z.string(),
  current: z.boolean(),
});

export const ContractEntry = Entry.extend({
  changes: z.array(z.object({ breaking: z.boolean(), text: z.string() })).describe("Since the entry before it."),
});
export type ContractEntry = z.output<typeof ContractEntry>;

/** A version, with its newest entry in the history. */
export const ContractView = Entry.extend({
  dataset: z.string(),
  text: z.string(),
  unenforced: z.array(z.string()).describe("What an ODCS contract promises that Sluice does not check."),
});
export type ContractView = z.output<typeof ContractView>;
