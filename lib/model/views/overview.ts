import * as z from "zod";
import { InEnvironment, IsoDay, IsoTime } from "./common";
import { HealthGroups, HealthScore, ListedDataset } from "./dataset-list";
import { DropTrend } from "./drop-rates";
import { RangeQuery, RangeView } from "./range";

export const OverviewQuery = RangeQuery.safeExtend(InEnvironment.shape);
export type OverviewQuery = z.output<typeof OverviewQuery>;

const HealthDay = HealthScore.omit({ unmonitored: true, coverage: true }).extend({ day: IsoDay });
export type HealthDay = z.output<typeof HealthDay>;

const Trouble = ListedDataset.pick({
  name: true,
  health: true,
  healthSince: true,
  because: true,
  flags: true,
  owner: true,
  impact: true,
}).extend({ consumers: z.array(z.string()).describe("The nearest few downstream.") });
export type Trouble = z.output<typeof Trouble>;

const Mover = z.object({ name: z.string(), dropRate: z.number(), usualRate: z.number(), dropLimit: z.number() });
export type Mover = z.output<typeof Mover>;

const Queue = z.object({
  pending: z.number(),
  oldestAt: IsoTime.nullable(),
  ageing: z.number().describe("Pending for 7 days or more."),
});
const Backlog = Queue.extend({ queues: z.number(), largest: z.array(Queue.extend({ name: z.string() })) });
export type Backlog = z.output<typeof Backlog>;

export const Overview = HealthScore.extend({
  retired: z.number(),
  lastRunAt: IsoTime.nullable(),
  range: RangeView,
  trend: z.array(HealthDay).describe("Health at the end of each day on which something was monitored."),
  needingAttention: z.number().describe("Datasets that are unhealthy, unknown or flagged."),
  attention: z.array(Trouble).describe("Those with the most downstream. Flags come last."),
  drops: DropTrend,
  movers: z.array(Mover).describe("The latest drop rates that are furthest from their usual."),
  quarantine: Backlog,
  groups: z.object({ schema: HealthGroups, owner: HealthGroups, kind: HealthGroups }),
});
export type Overview = z.output<typeof Overview>;
