import * as z from "zod";
import { DatasetName, eventTime, Label } from "./fields";

/** What a file may not say about itself. Each is a flag of `sluice import`, a query parameter and a field on the page. */
export const ImportHints = z.object({
  dataset: DatasetName.optional().describe("The dataset that the file is about."),
  at: eventTime("refuse").optional().describe("When it was written, for a file that has no time. ISO 8601."),
  reasons: Label.optional().describe("A quarantine table's column that says why each row is there."),
  id: Label.optional().describe("A quarantine table's column that tells its rows apart."),
  time: Label.optional().describe("A quarantine table's column that says when each row was quarantined."),
});
export type ImportHints = z.output<typeof ImportHints>;
export type HintName = keyof ImportHints;

/** As they are typed. */
export type TypedHints = Partial<Record<HintName, string>>;

export const HINT_NAMES = ImportHints.keyof().options;
