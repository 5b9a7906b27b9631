import * as z from "zod";
import { Label, Text } from "@/lib/model/fields";
import { MOST_COMPARED, NONE, RANKINGS, splitNames } from "@/lib/model/listing";
import { ACTIONS } from "@/lib/model/vocabulary";
import { InEnvironment, IsoDay, pageOf, Rate } from "./common";
import { ByPosition } from "./position";
import { RangeQuery, RangeView } from "./range";

const Names = Text.refine((text) => splitNames(text).length <= MOST_COMPARED, `takes up to ${MOST_COMPARED} names`);

export const DropRateQuery = RangeQuery.safeExtend({
  ...InEnvironment.shape,
  by: z.enum(RANKINGS).optional().describe("The default is `dataset`."),
  datasets: Names.optional().describe("Datasets to compare, with commas between. Write a name's own comma as %2C."),
  owners: Names.optional().describe(`Owners to compare, likewise. \`${NONE}\` is for datasets without one.`),
  q: Label.optional().describe("Words that must all be in the name of what is ranked."),
  sort: z.enum(["rate", "removed", "received", "stopped"]).optional().describe("Most first. The default is `rate`."),
  ...ByPosition,
});
export type DropRateQuery = z.output<typeof DropRateQuery>;

export const Drops = z.object({
  received: z.number(),
  removed: z.number().describe("Dropped or quarantined."),
  rate: Rate,
  stopped: z.number().describe("Stopped loads, whose rows are in none of the counts."),
});
export type Drops = z.output<typeof Drops>;

export const DropDay = Drops.extend({ day: IsoDay });
export type DropDay = z.output<typeof DropDay>;

export const DropTrend = Drops.extend({
  days: z.array(DropDay).describe("A day without counts or stops is left out."),
});
export type DropTrend = z.output<typeof DropTrend>;

const RankedDrops = Drops.extend({
  name: z.string(),
  owner: z.string().nullable().optional(),
  limit: z.number().optional(),
  retired: z.boolean().optional(),
});
export type RankedDrops = z.output<typeof RankedDrops>;

const Failures = z.object({
  received: z.number().describe("By its dataset, up to the day of the rule's last result."),
  failed: z.number().describe("Rules overlap, and a warn rule removes nothing: do not add these up."),
  rate: Rate,
});
const Rule = z.object({ name: z.string(), dataset: z.string(), action: z.enum(ACTIONS).nullable() });

const RankedRule = Rule.extend(Failures.shape);
export type RankedRule = z.output<typeof RankedRule>;

const Common = z.object({
  range: RangeView,
  newest: IsoDay.nullable().describe("The last day with counts or stops, of what is compared or else of everything."),
  overall: DropTrend.describe("Of the whole environment."),
  compared: z.array(z.string()).describe("The chosen datasets or owners, as Sluice spells them."),
  total: z.number().describe("How many are ranked."),
});

export const DropRanking = Common.extend({
  by: z.enum(["dataset", "owner"]),
  series: z
    .array(z.object({ name: z.string(), limit: z.number().optional(), days: z.array(DropDay) }))
    .describe("What is compared, or else the top of the ranking."),
  ...pageOf(RankedDrops).shape,
});
export type DropRanking = z.output<typeof DropRanking>;

export const RuleRanking = Common.extend({
  by: z.literal("expectation"),
  datasets: z.array(z.string()).describe("Whose rules these are: the chosen datasets, or the highest drop rates."),
  series: z.array(Rule.extend({ days: z.array(Failures.extend({ day: IsoDay })) })).describe("The top of the ranking."),
  ...pageOf(RankedRule).shape,
});
export type RuleRanking = z.output<typeof RuleRanking>;

export const DropRates = z.discriminatedUnion("by", [DropRanking, RuleRanking]);
export type DropRates = z.output<typeof DropRates>;
