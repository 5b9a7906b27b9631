import * as z from "zod";
import { Label } from "@/lib/model/fields";
import { ImportHints } from "@/lib/model/import-hints";
import { InEnvironment, IsoTime } from "./common";

export const ImportInput = InEnvironment.extend({
  name: Label.default("The upload").describe("The file's name, for messages."),
  ...ImportHints.shape,
});
export type ImportInput = z.output<typeof ImportInput>;

/** What an import added, knew already and skipped. */
export const ImportAccount = z.object({
  format: z.string(),
  environments: z.array(z.string()),
  lines: z.array(z.object({ what: z.string(), added: z.number(), known: z.number() })),
  skipped: z.array(z.object({ count: z.number(), reason: z.string() })),
  notes: z.array(z.string()),
  newestRunAt: IsoTime.nullable().describe("Of the runs that it added."),
});
export type ImportAccount = z.output<typeof ImportAccount>;

/** It has no counts, because events that arrive together are stored together. */
export const LineageReceipt = ImportAccount.pick({ skipped: true, notes: true });
export type LineageReceipt = z.output<typeof LineageReceipt>;
