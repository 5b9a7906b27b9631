import * as z from "zod";
import { Label, Text } from "@/lib/model/fields";
import { IsoTime, Paging, pageOf } from "./common";
import { CellValue, Column, Id, InQueue, RowFilter, Selection } from "./quarantine-rows";

const Wait = z.coerce.number().min(0).max(600);

const Acting = Selection.extend({
  filter: RowFilter,
  asOf: z
    .int()
    .min(0)
    .optional()
    .describe(
      "From the answer that you looked at. Rows that arrived since are left alone, and so are cells repaired since.",
    ),
  key: Label.optional().describe("Any unique text. Sending it again gives the same action, and does nothing twice."),
  wait: Wait.default(120).describe("Seconds to wait for the action to end before answering."),
});
export type Acting = z.output<typeof Acting>;

const Sql = Text.trim().min(1, "is empty");

export const Repairs = z.object({
  set: z.record(Column, CellValue).default({}),
  replace: z
    .record(Column, z.strictObject({ from: CellValue, to: CellValue }))
    .default({})
    .describe("Where the column holds exactly `from`."),
  expression: z.record(Column, Sql).default({}).describe("DuckDB SQL over the row's values before this repair."),
});
export type Repairs = z.output<typeof Repairs>;

export const RepairRequest = Acting.extend(Repairs.shape);
export type RepairRequest = z.output<typeof RepairRequest>;

export const UndoRequest = Acting.extend({
  filter: RowFilter.optional(),
  action: Id.optional().describe("The repair to undo. Without it, the rows go back to how they arrived."),
});
export type UndoRequest = z.output<typeof UndoRequest>;

export const ReleaseRequest = Acting.extend({ filter: RowFilter.default({}) });
export type ReleaseRequest = z.output<typeof ReleaseRequest>;

export const DiscardRequest = Acting.extend({ reason: Label });
export type DiscardRequest = z.output<typeof DiscardRequest>;

export const AssignRequest = Acting.extend({ assignee: Label.nullable().describe("A user's email address.") });
export type AssignRequest = z.output<typeof AssignRequest>;

export const CommentRequest = Acting.extend({ text: Text.trim().min(1, "is empty") });
export type CommentRequest = z.output<typeof CommentRequest>;

export const PreviewRequest = Selection.extend({ ...Repairs.shape, asOf: Acting.shape.asOf });
export type PreviewRequest = z.output<typeof PreviewRequest>;

const ByReason = z.array(z.object({ name: z.string(), rows: z.number() }));
const Values = z.record(z.string(), z.string().nullable());

export const Preview = z.object({
  matched: z.number().describe("Pending rows that it looked at."),
  complete: z.boolean().describe("False when there are more rows than a preview takes."),
  changed: z.number(),
  conflicts: z.number().describe("Rows in which someone else has repaired one of these cells."),
  skipped: z.number().describe("Rows on which an expression fails, and malformed lines that were not chosen as such."),
  verdict: z
    .object({
      passing: z.number(),
      superseded: z.number().describe("They pass, but the target has their key."),
      failing: z.number(),
      reasons: ByReason,
      notes: z.array(z.string()).describe("What could not be checked from here."),
    })
    .nullable()
    .describe("What releasing the matched rows would then do. Null without a contract that can release them."),
  examples: z.array(
    z.object({
      id: z.number(),
      origin: z.string().nullable(),
      before: Values,
      after: Values,
      reasons: z.array(z.string()).nullable().describe("What it would still break."),
    }),
  ),
});
export type Preview = z.output<typeof Preview>;

export const ACTION_KINDS = [
  "repair",
  "undo",
  "assign",
  "comment",
  "discard",
  "expire",
  "release",
  "deliver",
  "recall",
] as const;
export type ActionKind = (typeof ACTION_KINDS)[number];

export const BatchView = z.object({
  id: z.string(),
  state: z
    .enum(["working", "waiting", "delivered", "empty"])
    .describe("`waiting` for a pipeline to pull it. An `empty` one ended with no row to deliver."),
  at: IsoTime,
  by: z.string(),
  contract: z.string().describe("The version that judged it."),
  releasing: z.number(),
  released: z.number(),
  superseded: z.number(),
  returned: z.number().describe("Rows that went back to pending."),
  reasons: ByReason.describe("Why they did."),
  because: z.string().nullable().describe("Why it waits, and what to do."),
  pulledAt: IsoTime.nullable(),
  deliveredAt: IsoTime.nullable(),
  recallable: z.boolean(),
});
export type BatchView = z.output<typeof BatchView>;

export const ActionView = z.object({
  id: z.number(),
  kind: z.enum(ACTION_KINDS),
  state: z.enum(["queued", "running", "done", "failed"]),
  at: IsoTime,
  by: z.string(),
  asked: z.string().describe("What was asked, without any masked value."),
  text: z.string().describe("What it is doing, what it did, or why it failed."),
  progress: z.number().describe("From 0 to 1."),
  changed: z.number(),
  conflicts: z.number(),
  skipped: z.number(),
  undoable: z.boolean().describe("It is a repair that some pending row still has."),
  batch: BatchView.nullable(),
});
export type ActionView = z.output<typeof ActionView>;

export const OneAction = z.object({ id: Id, wait: Wait.default(0) });
export type OneAction = z.output<typeof OneAction>;

export const ActionsQuery = InQueue.extend({ limit: Paging.limit, cursor: Id.optional() });
export type ActionsQuery = z.output<typeof ActionsQuery>;
export const Actions = pageOf(ActionView);
export type Actions = z.output<typeof Actions>;

export const BatchesQuery = InQueue.extend({
  state: z.enum(["waiting"]).optional(),
  limit: Paging.limit,
  cursor: Label.optional(),
});
export type BatchesQuery = z.output<typeof BatchesQuery>;
export const Batches = pageOf(BatchView);
export type Batches = z.output<typeof Batches>;

export const OneBatch = z.object({ id: Label });
export type OneBatch = z.output<typeof OneBatch>;

export const Pull = OneBatch.extend({
  reason: Label.optional().describe("Needed from a person's token that did not send the rows."),
});
export type Pull = z.output<typeof Pull>;

export const Recall = OneBatch.extend({ wait: Acting.shape.wait });
export type Recall = z.output<typeof Recall>;

export const Waiting = pageOf(z.object({ id: z.string(), rows: z.number() }));
export type Waiting = z.output<typeof Waiting>;

/** One line of a pulled batch. */
export const BatchRow = z.object({
  id: z.number(),
  delivery: z.string().nullable(),
  fingerprint: z.string().optional().describe("Of the row as it arrived."),
  doubts: z
    .array(z.string())
    .optional()
    .describe("Columns with a number like 15.000, whose point may group thousands."),
  values: Values,
});
export type BatchRow = z.output<typeof BatchRow>;

/** What became of a batch's rows. Those that it does not name were delivered. */
export const Receipt = z.strictObject({
  superseded: z.array(Id).default([]).describe("Rows that the target already had."),
  refused: z
    .array(z.strictObject({ reasons: z.array(Label).min(1, "is empty"), ids: z.array(Id) }))
    .default([])
    .describe("Rows that break the contract. They go back to pending."),
});
export type Receipt = z.output<typeof Receipt>;

/** Sent before rows are written to a table, which cannot say afterwards who wrote them. */
export const Planning = z.strictObject({
  plan: Receipt.optional().describe("What will become of the rows. It replaces the last plan."),
  writer: Label.optional().describe("A name of your own. For 10 seconds after each call, no other is let through."),
});
export type Planning = z.output<typeof Planning>;

export const Planned = z.object({
  isYours: z.boolean().describe("False while another writer has the batch."),
  plan: Receipt.nullable().describe("The plan before this call."),
});
export type Planned = z.output<typeof Planned>;
