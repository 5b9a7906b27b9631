import * as z from "zod";
import { STALE_CAUSES } from "@/lib/model/streams/staleness";
import { STATUSES } from "@/lib/model/vocabulary";
import { IsoTime, OneDataset, Rate } from "./common";

export const STREAM_RANGES = ["live", "day", "week"] as const;
export type StreamRange = (typeof STREAM_RANGES)[number];

export const StreamQuery = OneDataset.extend({
  range: z
    .enum(STREAM_RANGES)
    .default("live")
    .describe("The last 120 windows, a day by 10 minutes, or a week by hours."),
});
export type StreamQuery = z.output<typeof StreamQuery>;

const Delay = z.number().nullable().describe("In milliseconds.");

const Figures = z.object({
  messages: z.number().describe("With sampling, it includes those that were passed over."),
  read: z.number(),
  dropped: z.number(),
  quarantined: z.number(),
  tombstones: z.number(),
  failures: z.array(z.object({ check: z.string(), failed: z.number(), rate: Rate })).describe("Most failures first."),
  delay: z.object({ median: Delay, p99: Delay }),
});
export type StreamFigures = z.output<typeof Figures>;

export const StreamView = z.object({
  topic: z.string(),
  connection: z.string(),
  windowSeconds: z.number(),
  sample: Rate,
  estimated: z.boolean().describe("Some of the figures are scaled up from a sample."),
  eventTime: z.string().nullable().describe("The field that delay is measured from. Null for Kafka's timestamp."),
  state: z.enum(["live", "waiting", ...STALE_CAUSES]).describe("`waiting` until the first message or watcher."),
  because: z.string().nullable(),
  lastMessageAt: IsoTime.nullable(),
  changedAt: IsoTime.nullable().describe("When its checks were last written."),
  lag: z.number(),
  missed: z.number().describe("Offsets that Kafka deleted before they were read, ever."),
  statuses: z.array(z.object({ check: z.string(), status: z.enum(STATUSES) })).describe("Checks that do not pass."),
  watchers: z.array(
    z.object({
      name: z.string(),
      since: IsoTime,
      seenAt: IsoTime,
      partitions: z.array(z.int()),
      isSuperseded: z.boolean(),
      problem: z.string().nullable(),
    }),
  ),
  partitions: z.array(
    z.object({
      partition: z.int(),
      next: z.number(),
      end: z.number(),
      lag: z.number(),
      watcher: z.string().nullable(),
    }),
  ),
  range: z.object({ name: z.enum(STREAM_RANGES), from: IsoTime, to: IsoTime, stepSeconds: z.number() }),
  totals: Figures,
  windows: z.array(Figures.extend({ at: IsoTime })).describe("Oldest first. Those with no messages are left out."),
});
export type StreamView = z.output<typeof StreamView>;
