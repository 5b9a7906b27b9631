import * as z from "zod";
import { Label } from "@/lib/model/fields";
import { FLAGS } from "@/lib/model/health/episodes";
import { DATASET_SORTS, type DatasetSort, GROUPINGS, NONE, RECENT_RUNS } from "@/lib/model/listing";
import { HEALTHS, KINDS, STATUSES } from "@/lib/model/vocabulary";
import { Flag, InEnvironment, IsoTime, pageOf, Rate } from "./common";
import { ByPosition } from "./position";

export const DatasetFilter = InEnvironment.extend({
  q: Label.optional().describe("Words that must all be in the name or the owner."),
  health: z
    .enum([...HEALTHS, "attention", "retired"])
    .optional()
    .describe("`attention` is unhealthy, unknown or flagged. Retired datasets are listed only when asked for."),
  schema: Label.optional().describe(`\`${NONE}\` for names without one.`),
  owner: Label.optional().describe(`\`${NONE}\` for datasets without one.`),
  kind: z.enum(KINDS).optional().describe("Datasets with a live check of this kind."),
  kindHealth: z.enum(HEALTHS).exclude(["unmonitored"]).optional().describe("How their checks of that `kind` stand."),
  sort: z
    .enum(Object.keys(DATASET_SORTS) as DatasetSort[])
    .optional()
    .describe("The default is `health`: worst first, then by impact."),
  order: z.enum(["asc", "desc"]).optional(),
}).refine(({ kind, kindHealth }) => kind || !kindHealth, { path: ["kindHealth"], message: "needs a kind" });
export type DatasetFilter = z.output<typeof DatasetFilter>;

export const DatasetListQuery = DatasetFilter.safeExtend({
  ...ByPosition,
  checks: Flag.default(true).describe("Whether to give each dataset's live checks."),
  activity: Flag.default(false).describe("Whether to give each dataset's recent runs and daily drop rates."),
});
export type DatasetListQuery = z.output<typeof DatasetListQuery>;

const Activity = z.object({
  runs: z
    .array(z.object({ status: z.enum(STATUSES).nullable(), stopped: z.boolean() }))
    .describe(`The last ${RECENT_RUNS}, oldest first.`),
  dailyRates: z.array(Rate).describe("The 30 days that end with its last run."),
});
export type Activity = z.output<typeof Activity>;

export const ListedDataset = z.object({
  name: z.string(),
  schema: z.string(),
  health: z.enum([...HEALTHS, "retired"]),
  healthSince: IsoTime.nullable(),
  because: z.string().nullable(),
  owner: z.string().nullable(),
  liveChecks: z.number(),
  warnings: z.number(),
  flags: z.array(z.enum(FLAGS)).describe("Monitors' verdicts that leave health as it is."),
  dropRate: Rate,
  usualRate: Rate,
  dropLimit: z.number(),
  lastRunAt: IsoTime.nullable(),
  pending: z.number().describe("Rows waiting in quarantine."),
  impact: z.object({ datasets: z.number(), consumers: z.number() }).describe("All that is downstream."),
  checks: z
    .array(
      z.object({ name: z.string(), kind: z.enum(KINDS).nullable(), status: z.enum(STATUSES), overdue: z.boolean() }),
    )
    .optional(),
  activity: Activity.optional(),
});
export type ListedDataset = z.output<typeof ListedDataset>;

export const DatasetList = pageOf(ListedDataset).extend({ total: z.number() });
export type DatasetList = z.output<typeof DatasetList>;

/** The Datasets page's URL. */
export const DatasetsPageQuery = DatasetFilter.safeExtend({
  by: z.enum(GROUPINGS).optional(),
  cursor: ByPosition.cursor,
});
export type DatasetsPageQuery = z.output<typeof DatasetsPageQuery>;

export const HealthScore = z.object({
  healthy: z.number(),
  unhealthy: z.number(),
  unknown: z.number(),
  unmonitored: z.number(),
  percentHealthy: z.number().nullable().describe("0 to 100, of monitored datasets. Null when none is monitored."),
  coverage: z.number().nullable().describe("0 to 100: monitored datasets, of all."),
});
export type HealthScore = z.output<typeof HealthScore>;

export const HealthGroupQuery = InEnvironment.extend({ by: z.enum(GROUPINGS), ...ByPosition });
export type HealthGroupQuery = z.output<typeof HealthGroupQuery>;

export const HealthGroup = HealthScore.extend({
  name: z.string().nullable().describe("Null for no schema or owner."),
}).describe("For a kind, a dataset with no live check of that kind is unmonitored.");
export type HealthGroup = z.output<typeof HealthGroup>;

export const HealthGroups = pageOf(HealthGroup).extend({ total: z.number() });
export type HealthGroups = z.output<typeof HealthGroups>;
