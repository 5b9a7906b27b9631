import * as z from "zod";
import { Comparison } from "@/lib/model/comparison";
import { DatasetName, Label, Text, TierName } from "@/lib/model/fields";
import { FLAGS } from "@/lib/model/health/episodes";
import { FAULT_TYPES } from "@/lib/model/health/faults";
import { isConsumerKey } from "@/lib/model/names";
import { TIERS } from "@/lib/model/tier";
import { ACTIONS, CONSUMER_TYPES, HEALTHS, KINDS, STATUSES } from "@/lib/model/vocabulary";
import { IsoDay, IsoTime, OneDataset, Rate } from "./common";
import { RangeQuery, RangeView } from "./range";
import { FirstStepView } from "./runbook";

const Standing = z.enum([...HEALTHS, "retired"]);
const NodeType = z.enum(["dataset", ...CONSUMER_TYPES]);

export const CheckView = z.object({
  name: z.string(),
  status: z.enum(STATUSES).nullable().describe("Null until it has run."),
  overdue: z.boolean(),
  at: IsoTime.nullable(),
  kind: z.enum(KINDS).nullable(),
  action: z.enum(ACTIONS).nullable(),
  column: z.string().nullable(),
  description: z.string().nullable(),
  passed: z.number().nullable(),
  failed: z.number().nullable(),
  message: z.string().nullable(),
  runbook: z.string().nullable().describe("What to do first: typed on the page, or else from the contract."),
  comparison: Comparison.extend({ run: z.string(), delivery: z.string().nullable() })
    .nullable()
    .describe("What a reconciliation last found."),
});
export type CheckView = z.output<typeof CheckView>;

export const RetiredCheck = CheckView.extend({
  restorable: z.boolean().describe("It was retired by hand, and by nothing else."),
});
export type RetiredCheck = z.output<typeof RetiredCheck>;

export const Neighbour = z.object({
  name: z.string(),
  type: NodeType,
  hops: z.number(),
  owner: z.string().nullable(),
  health: Standing,
  because: z.string().nullable(),
});
export type Neighbour = z.output<typeof Neighbour>;

export const DatasetView = z.object({
  name: z.string(),
  key: z.string().describe("What addresses it in the API: a dataset's name, or a consumer's `consumer:` key."),
  environment: z.string(),
  type: NodeType,
  health: Standing,
  healthSince: IsoTime.nullable(),
  because: z.string().nullable(),
  faults: z
    .array(
      z.object({
        type: z.enum(FAULT_TYPES),
        check: z.string().nullable(),
        learned: z.boolean(),
        because: z.string().nullable(),
      }),
    )
    .describe(`What is wrong now. ${FLAGS.join(", ")} leave health as it is.`),
  runbook: FirstStepView.nullable().describe("What to do first about its faults."),
  restorable: z.boolean().describe("It was retired by hand."),
  owner: z.string().nullable(),
  description: z.string().nullable(),
  aliases: z.array(z.string()),
  dropRate: Rate,
  usualRate: Rate,
  dropLimit: z.number().nullable().describe("Set by hand, or else by the contract. Null for the default, 0.05."),
  intervalHours: z
    .number()
    .nullable()
    .describe("Set by hand, or else by the contract. Null for what its history shows."),
  tier: z.enum(TIERS).nullable().describe("Set by hand, or else by the contract."),
  important: z.boolean().describe("Its tier is not minor, or it has no tier and a consumer is downstream."),
  lastRunAt: IsoTime.nullable(),
  pending: z.number(),
  oldestPendingAt: IsoTime.nullable(),
  checks: z.array(CheckView).describe("Worst first."),
  retiredChecks: z.array(RetiredCheck),
  downstream: z.object({
    datasets: z.number(),
    consumers: z.number(),
    first: z.array(Neighbour).describe("A few of them: consumers first, then the nearest."),
  }),
  upstream: z.object({
    unhealthy: z.number(),
    first: z.array(Neighbour).describe("A few of the unhealthy ones, furthest first."),
  }),
});
export type DatasetView = z.output<typeof DatasetView>;

export const HistoryQuery = RangeQuery.safeExtend(OneDataset.shape);
export type HistoryQuery = z.output<typeof HistoryQuery>;

const Totals = z.object({
  runs: z.number(),
  stopped: z.number(),
  received: z.number(),
  accepted: z.number(),
  dropped: z.number(),
  quarantined: z.number(),
  dropRate: Rate,
});
export type Totals = z.output<typeof Totals>;

export const DatasetHistory = z.object({
  range: RangeView,
  totals: Totals.describe("Stopped and replaced loads are in none of the row counts."),
  days: z.array(Totals.extend({ day: IsoDay, health: Standing })).describe("Days with a run or a change of health."),
  expectations: z
    .array(
      z.object({
        name: z.string(),
        action: z.enum(ACTIONS).nullable(),
        failed: z.number(),
        days: z.array(z.object({ day: IsoDay, failed: z.number() })),
      }),
    )
    .describe("Those that rows of counted loads broke, most first."),
  rise: z
    .object({
      expectation: z.string(),
      day: IsoDay,
      since: IsoDay,
      share: z.number(),
      usualShare: z.number(),
      because: z.string(),
    })
    .nullable()
    .describe("The newest rise of the drop rate in the range, and the expectation behind it."),
});
export type DatasetHistory = z.output<typeof DatasetHistory>;

const FRACTION = "is a fraction from 0 to 1, such as 0.05 for 5%";
const HOURS = "is a number of hours from 0.01 to 100,000";

/** Strict, so that a misspelt field is not taken for an edit that worked. */
export const DatasetChange = z.strictObject({
  ...OneDataset.shape,
  owner: Label.nullish().describe("Imports no longer change it. Null clears it, and lets them."),
  description: Text.trim().nullish().describe("Imports no longer change it. Null clears it, and lets them."),
  dropLimit: z.number(FRACTION).min(0, FRACTION).max(1, FRACTION).nullish(),
  intervalHours: z.number(HOURS).min(0.01, HOURS).max(100_000, HOURS).nullish(),
  tier: TierName.nullish().describe("critical, important or minor. Null lets the contract say."),
  displayName: Label.optional().describe("For a consumer only."),
  retired: z.boolean().optional().describe("A retired dataset comes back when a newer run reports it."),
});
export type DatasetChange = z.output<typeof DatasetChange>;

export const CheckChange = OneDataset.extend({ check: Label, retired: z.boolean() });
export type CheckChange = z.output<typeof CheckChange>;

const OtherName = DatasetName.refine((name) => !isConsumerKey(name), "names a consumer");

export const AliasInput = OneDataset.extend({ alias: OtherName });
export type AliasInput = z.output<typeof AliasInput>;

export const MergeInput = OneDataset.extend({ from: OtherName.describe("The dataset that becomes an alias.") });
export type MergeInput = z.output<typeof MergeInput>;
