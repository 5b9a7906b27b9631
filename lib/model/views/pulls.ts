import * as z from "zod";
import { ConnectionName } from "@/lib/model/connection";
import { Label } from "@/lib/model/fields";
import { PULL_KINDS } from "@/lib/model/pulls";
import { InEnvironment, IsoTime } from "./common";

const Settings = z.object({
  only: z.array(Label).max(200).describe("Catalogs, or pipeline ids for `systemEvents`. Empty for all."),
  everyMinutes: z.int().min(1).max(1440),
  overlapHours: z
    .int()
    .min(1)
    .max(168)
    .describe("How far each pull goes back before the last, for rows that came late."),
  team: Label.nullable().describe("Who is told when it fails. Null for the fallback team."),
});
const BackfillDays = z.int().min(0).max(90).describe("Reading starts at midnight UTC this many days ago.");

export const PullsOf = z.object({ name: ConnectionName });
export type PullsOf = z.output<typeof PullsOf>;

export const NewPull = z.strictObject({
  ...PullsOf.shape,
  ...InEnvironment.shape,
  ...Settings.partial().shape,
  kind: z.enum(PULL_KINDS),
  source: Label.optional().describe("The pipeline's id, or the table. A system table has its usual name unless set."),
  backfillDays: BackfillDays.optional(),
});
export type NewPull = z.output<typeof NewPull>;

export const OnePull = z.object({
  id: z.coerce
    .number()
    .int()
    .min(1)
    .max(2 ** 31 - 1),
});
export type OnePull = z.output<typeof OnePull>;

export const PullChange = z.strictObject({
  ...OnePull.shape,
  ...Settings.partial().shape,
  source: Label.optional(),
  paused: z.boolean().optional(),
  backfillDays: BackfillDays.optional().describe("Starts again, from midnight UTC this many days ago."),
});
export type PullChange = z.output<typeof PullChange>;

export const Brought = z.object({
  /** By what: the records themselves come first, then datasets, checks and so on. */
  added: z.record(z.string(), z.number()),
  known: z.number().describe("Records that were stored already, as the overlap's are."),
  skipped: z.record(z.string(), z.number()).describe("By reason."),
  notes: z.array(z.string()),
});
export type Brought = z.output<typeof Brought>;

export const PullView = Settings.extend({
  id: z.number(),
  connection: z.string(),
  environment: z.string(),
  kind: z.enum(PULL_KINDS),
  source: z.string(),
  paused: z.boolean(),
  state: z.enum(["pulling", "queued", "paused", "failing", "working"]),
  startAt: IsoTime,
  position: IsoTime.nullable().describe("All up to this time has been read and stored."),
  dueAt: IsoTime.nullable(),
  workedAt: IsoTime.nullable(),
  brought: Brought.nullable().describe("By the last pull, or the one under way."),
  error: z.string().nullable(),
  failingSince: IsoTime.nullable(),
});
export type PullView = z.output<typeof PullView>;

export const FailingPull = PullView.pick({ connection: true, kind: true, workedAt: true }).extend({
  failingSince: IsoTime,
});
export type FailingPull = z.output<typeof FailingPull>;
