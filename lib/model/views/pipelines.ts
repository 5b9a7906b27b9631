import * as z from "zod";
import { Label } from "@/lib/model/fields";
import { OUTCOMES } from "@/lib/model/flows";
import { UPDATE_STATES } from "@/lib/model/vocabulary";
import { InEnvironment, IsoTime, pageOf, Rate } from "./common";
import { ByPosition } from "./position";

const q = z.string().max(200).default("").describe("Words that the name must hold.");
const State = z.enum([...UPDATE_STATES, "unknown"]);

export const UpdateView = z.object({
  id: z.string(),
  at: IsoTime,
  state: State.describe(
    "As its source reported. Else `failed` when a run failed, and `unknown` when one ended in error.",
  ),
  message: z.string().nullable(),
});
export type UpdateView = z.output<typeof UpdateView>;

export const PipelinesQuery = InEnvironment.extend({
  q,
  state: State.optional().describe("Of the latest update."),
  ...ByPosition,
});
export type PipelinesQuery = z.output<typeof PipelinesQuery>;

export const PipelineItem = z.object({
  name: z.string(),
  latest: UpdateView,
  recent: z.array(UpdateView.omit({ message: true })).describe("Newest last."),
});
export type PipelineItem = z.output<typeof PipelineItem>;

export const PipelineList = pageOf(PipelineItem).extend({
  total: z.int().describe("How many match the filters."),
  all: z.int(),
  failed: z.int().describe("How many of all have a failed latest update."),
});
export type PipelineList = z.output<typeof PipelineList>;

export const GridQuery = InEnvironment.extend({
  name: Label,
  q,
  updates: z.coerce.number().int().min(1).max(50).default(12).describe("How many updates to give."),
  skip: z.coerce.number().int().min(0).max(1e9).default(0).describe("How many of the newest updates to pass over."),
  update: Label.optional().describe("Sets `skip` so that this update is among those given."),
  ...ByPosition,
});
export type GridQuery = z.output<typeof GridQuery>;

export const FlowCell = z.object({
  outcome: z.enum(OUTCOMES),
  run: z.string().describe("The id of its worst run."),
  runs: z.int(),
  rows: z
    .object({ received: z.number(), accepted: z.number(), dropped: z.number(), quarantined: z.number() })
    .nullable(),
  dropRate: Rate,
  written: z.number().nullable(),
});
export type FlowCell = z.output<typeof FlowCell>;

export const FlowRow = z.object({
  flow: z.string().nullable(),
  dataset: z.string(),
  dropLimit: z.number().describe("The dataset's present limit."),
  cells: z.array(FlowCell.nullable()).describe("One for each of `updates`. Null where the flow did not run."),
});
export type FlowRow = z.output<typeof FlowRow>;

export const PipelineGrid = pageOf(FlowRow).extend({
  name: z.string(),
  total: z.int().describe("How many flows of these updates match `q`."),
  updates: z.array(UpdateView).describe("Newest last."),
  newer: z.int(),
  older: z.int(),
});
export type PipelineGrid = z.output<typeof PipelineGrid>;

/** The pipelines page's URL. */
export const PipelinesPageQuery = GridQuery.omit({ name: true, limit: true, updates: true }).extend({
  pipeline: Label.optional(),
  state: PipelinesQuery.shape.state,
});
export type PipelinesPageQuery = z.output<typeof PipelinesPageQuery>;
