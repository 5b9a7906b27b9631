// How far a contract has read a table, so that its next run starts there on any machine.
import * as z from "zod";
import { DatasetName, Environment, eventTime, Label, Text } from "./fields";

export interface Mark {
  key: string;
  value: string;
}

export const MarkQuery = z.object({ dataset: DatasetName, key: Label, environment: Environment.optional() });
export type MarkQuery = z.output<typeof MarkQuery>;

export const SentMark = MarkQuery.extend({ value: Text, at: eventTime("refuse") });
export type SentMark = z.output<typeof SentMark>;

export const FoundMark = z.object({ mark: z.object({ value: z.string(), at: z.string() }).nullable() });
export type FoundMark = z.output<typeof FoundMark>;
