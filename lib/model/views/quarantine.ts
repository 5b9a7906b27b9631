import * as z from "zod";
import { DatasetName, Label, Text } from "@/lib/model/fields";
import { QUARANTINE_STATES } from "@/lib/model/vocabulary";
import { InEnvironment, IsoTime, pageOf } from "./common";
import { ByPosition } from "./position";
import { ShownColumn } from "./quarantine-rows";

export const QueuesQuery = InEnvironment.extend({
  search: z.string().trim().max(200).optional().describe("Part of a dataset's name or owner."),
  sort: z.enum(["size", "age", "name"]).default("size").describe("Largest first, oldest first, or A to Z."),
  ...ByPosition,
});
export type QueuesQuery = z.output<typeof QueuesQuery>;

const Backlog = z.object({
  pending: z.number(),
  oldestPendingAt: IsoTime.nullable(),
  ageing: z.number().describe("Pending for 7 days or more."),
  releasing: z.number(),
});
const Reason = z.object({ name: z.string(), pending: z.number() });

export const QueueSummary = Backlog.extend({
  dataset: z.string(),
  owner: z.string().nullable(),
  reasons: z.array(Reason).describe("Commonest first. A row counts under every reason that it has."),
});
export type QueueSummary = z.output<typeof QueueSummary>;

export const Queues = pageOf(QueueSummary).extend({
  totals: Backlog.extend({ queues: z.number() }).describe("Of every queue that matches."),
});
export type Queues = z.output<typeof Queues>;

export const QueueQuery = InEnvironment.extend({
  dataset: DatasetName,
  run: Label.optional().describe("Only the rows of this run."),
});
export type QueueQuery = z.output<typeof QueueQuery>;

const State = z.enum(QUARANTINE_STATES);

export const QueueView = QueueSummary.extend({
  environment: z.string(),
  reasons: z.array(Reason.extend({ column: z.string().nullable(), oldestPendingAt: IsoTime })),
  external: z.number().describe("Rows that loads counted as quarantined but did not send: they are held elsewhere."),
  runs: z
    .array(z.object({ id: z.string(), at: IsoTime, pending: z.number() }))
    .describe("The newest with pending rows."),
  counts: z.record(State, z.number()).describe("The rows that can be listed. The ledger counts erased ones too."),
  columns: z.array(ShownColumn),
  maySeeRows: z.boolean(),
  assignees: z.array(z.object({ email: z.string(), name: z.string() })),
  me: z.string().nullable().describe("The caller among the assignees."),
  retentionDays: z.number(),
  expireAfterDays: z.number().nullable(),
  release: z.object({ how: z.enum(["direct", "pull", "none"]), because: z.string() }),
  awaitingSteward: z.array(z.string()).describe("Columns that the contract would show, but that a steward must clear."),
});
export type QueueView = z.output<typeof QueueView>;

export const MaskChange = InEnvironment.extend({ dataset: DatasetName, column: Text, masked: z.boolean() });
export type MaskChange = z.output<typeof MaskChange>;
