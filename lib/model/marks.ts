// How far a contract has read a table, so that its next run starts there on any machine.
import * as z from "zod";
import { DatasetName, Environment, Label, LongText } from "./fields";

export interface Mark {
  key: string;
  value: string;
}

const KeptMark = z.object({
  value: LongText.max(100_000),
  turn: z.int32().min(1).describe("One more than that of the mark that it follows. Machines' clocks may disagree."),
});
export type KeptMark = z.output<typeof KeptMark>;

export const MarkQuery = z.object({ dataset: DatasetName, key: Label, environment: Environment.optional() });
export type MarkQuery = z.output<typeof MarkQuery>;

export const SentMark = MarkQuery.extend(KeptMark.shape);
export type SentMark = z.output<typeof SentMark>;

export const FoundMark = z.object({ mark: KeptMark.nullable() });
export type FoundMark = z.output<typeof FoundMark>;
