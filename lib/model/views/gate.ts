import * as z from "zod";
import { Label, Text } from "@/lib/model/fields";
import { Since } from "@/lib/model/gate/since";
import { CONCERN_TYPES, GATE_OPTIONS, GATE_STATES, LONGEST_OVERRIDE_HOURS } from "@/lib/model/gate/terms";
import { Flag, IsoTime, OneDataset } from "./common";

/** Strict, so that a misspelt `since` cannot give an open gate for yesterday's data. */
export const GateQuery = z.strictObject({
  ...OneDataset.shape,
  inputs: Flag.default(false).describe("Ask only about what is upstream, before a build."),
  since: Since.optional().describe("Needs a result this new: a time, a UTC day, `today`, or an age like `6h`."),
});
export type GateQuery = z.output<typeof GateQuery>;

const OverrideView = z.object({
  dataset: z.string(),
  until: IsoTime,
  by: z.string().nullable(),
  reason: z.string().nullable(),
});
export type OverrideView = z.output<typeof OverrideView>;

const GateReason = z.object({
  type: z.enum(CONCERN_TYPES),
  state: z.enum(GATE_STATES).describe("What it alone makes of the gate."),
  dataset: z.string(),
  path: z.array(z.string()).describe("From that dataset down to the one asked about. Past 50, its two ends."),
  hops: z.number(),
  owner: z.string().nullable(),
  because: z.string().nullable(),
});
export type GateReason = z.output<typeof GateReason>;

const GateNote = GateReason.extend({
  override: OverrideView.nullable().describe("The override that accepts it."),
  inCycle: z.boolean().describe("With `inputs`: it is built from the dataset, so this build may be its cure."),
});
export type GateNote = z.output<typeof GateNote>;

export const GateView = z
  .object({
    dataset: z.string(),
    state: z.enum(GATE_STATES),
    reasons: z.array(GateReason).describe("What holds the gate: closed before unknown, its own, then furthest first."),
    moreReasons: z.number(),
    notes: z.array(GateNote).describe("What a reader should know, and does not hold the gate."),
    moreNotes: z.number(),
    awaited: z.number().describe("How many datasets have no result as new as `since`."),
    upstream: z.object({
      datasets: z.number(),
      unmonitored: z.number(),
      firstUnmonitored: z.array(z.string()).describe("Nearest first."),
    }),
    override: OverrideView.nullable().describe("The dataset's own, while it lasts."),
  })
  .describe("For an ingest token, owners, sentences, unmonitored names and who overrode and why are left out.");
export type GateView = z.output<typeof GateView>;

const CloseOn = z.array(z.enum(GATE_OPTIONS));

export const GateSettings = z.object({
  closeOn: CloseOn,
  byHand: z.boolean().describe("Otherwise it is what the contract says."),
  unpublished: z.array(z.string()).describe("Deliveries that were stopped and never published, newest first."),
});
export type GateSettings = z.output<typeof GateSettings>;

export const GateSettingsChange = z.strictObject({
  ...OneDataset.shape,
  closeOn: CloseOn.nullable().describe("Null goes back to the contract's."),
});
export type GateSettingsChange = z.output<typeof GateSettingsChange>;

const Reason = Text.trim().min(1, "is empty. Say why, for those who read the data");
const HOURS = `is a number of hours, up to ${LONGEST_OVERRIDE_HOURS}`;

export const NewOverride = z.strictObject({
  ...OneDataset.shape,
  hours: z.number(HOURS).positive(HOURS).max(LONGEST_OVERRIDE_HOURS, HOURS),
  reason: Reason,
});
export type NewOverride = z.output<typeof NewOverride>;

export const WriteOff = z.strictObject({ ...OneDataset.shape, delivery: Label, reason: Reason });
export type WriteOff = z.output<typeof WriteOff>;
