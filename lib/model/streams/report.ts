// What a watcher and the server say to each other, once a window.

import * as z from "zod";
import { DatasetName, Label, Text } from "@/lib/model/fields";
import { LIMITS, STREAM_LIMITS } from "@/lib/model/limits";
import { WindowCounts } from "./counts";

const Offset = z.int().min(0);
const Partition = z.int().min(0).lt(STREAM_LIMITS.partitions);
const perPartition = <Item extends z.ZodType<{ partition: number }>>(item: Item): z.ZodArray<Item> =>
  z
    .array(item)
    .refine((items) => new Set(items.map(({ partition }) => partition)).size === items.length, "repeats a partition");

const Extent = z.strictObject({ partition: Partition, first: Offset, end: Offset });
/** The offsets that Kafka holds of a partition. `end` is the next to be committed. */
export type Extent = z.output<typeof Extent>;

const Span = z.strictObject({ partition: Partition, from: Offset, to: Offset });
export type Span = z.output<typeof Span>;

const Remark = z.strictObject({ name: Label, status: z.enum(["warn", "fail", "error"]), message: Text });
/** A rule's verdict that no count expresses. */
export type Remark = z.output<typeof Remark>;

const SentWindow = z
  .strictObject({
    at: z.number().min(0).describe("When it began, in milliseconds since 1970."),
    spans: perPartition(Span).min(1).describe("It is counted only if each `from` is its partition's next offset."),
    counts: WindowCounts,
    remarks: z.array(Remark).max(LIMITS.checksPerRun),
    newest: z.number().nullable().describe("The newest time in the freshness column."),
    quarantine: z
      .array(
        z.strictObject({
          reasons: z.array(Label).min(1),
          origin: Label,
          values: z.record(z.string(), z.string().nullable()),
        }),
      )
      .max(STREAM_LIMITS.quarantinedRows),
  })
  .refine(({ counts }) => counts.dropped + counts.quarantined <= counts.messages, "removes more messages than it has")
  .refine(({ counts, quarantine }) => quarantine.length <= counts.quarantined, "holds more rows than it quarantined");
export type SentWindow = z.output<typeof SentWindow>;

export const WatcherReport = z.strictObject({
  dataset: DatasetName,
  contract: Label.describe("The version of the contract, which must have been sent before."),
  watcher: z.strictObject({ id: Label.max(64), name: Label.max(200) }),
  topicId: Label.max(300).describe("It differs when the topic is made again."),
  extents: perPartition(Extent),
  window: SentWindow.optional(),
  problem: Text.optional().describe("Why the watcher cannot read the topic."),
  isLeaving: z.boolean().optional(),
});
export type WatcherReport = z.output<typeof WatcherReport>;

const Positions = z.array(z.object({ partition: z.int(), next: z.int() }));

export const WatcherOrders = z.object({
  counted: z.boolean().describe("False when the window's offsets were no longer the next ones. Nothing of it is kept."),
  partitions: Positions.describe("What this watcher reads from now on."),
  others: Positions.describe("The other partitions."),
  isSuperseded: z.boolean().describe("A newer watcher runs another version of the contract."),
  failing: z.array(z.string()),
  broken: z.array(z.string()).describe("Checks that could not be evaluated."),
});
export type WatcherOrders = z.output<typeof WatcherOrders>;
