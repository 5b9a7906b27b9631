import * as z from "zod";
import { TimeZone } from "@/lib/model/contract/values";
import { eventTime, Label } from "@/lib/model/fields";
import { EPISODE_TYPES } from "@/lib/model/health/episodes";
import { MEASURES, MONITORS } from "@/lib/model/monitors";
import { IsoDay, IsoTime, OneDataset } from "./common";
import { RangeView } from "./range";

const MonitorPoint = z.object({
  day: IsoDay,
  value: z.number().describe("Hours waited, rows, or a drop rate from 0 to 1."),
  band: z.object({ low: z.number(), expected: z.number().nullable(), high: z.number() }).nullable(),
  flagged: z.boolean(),
  partial: z.boolean().describe("The wait or the day is not over."),
});
export type MonitorPoint = z.output<typeof MonitorPoint>;

const MonitorVerdict = z.object({
  type: z.enum(EPISODE_TYPES),
  learned: z.boolean().describe("Only a learned verdict can be marked as expected."),
  since: IsoTime,
  until: IsoTime.nullable(),
  because: z.string(),
  expectation: z.string().nullable().describe("The one behind a jump that still stands."),
});
export type MonitorVerdict = z.output<typeof MonitorVerdict>;

const Excuse = z.object({ at: IsoTime.describe("The time of what was expected."), by: z.string(), madeAt: IsoTime });
export type Excuse = z.output<typeof Excuse>;

const MonitorView = z.object({
  status: z
    .enum(["none", "off", "learning", "normal", ...EPISODE_TYPES])
    .describe("`none` when the runs give it nothing to watch."),
  because: z.string(),
  verdicts: z.array(MonitorVerdict).describe("Those that stand and the last 20 in the range, newest first."),
  expected: z.array(Excuse).describe("Newest first."),
  points: z.array(MonitorPoint),
});
export type MonitorView = z.output<typeof MonitorView>;

const FRACTION = "is a fraction from 0 to 1, such as 0.3 for 30%";
const Limit = z.number(FRACTION).min(0, FRACTION).max(1, FRACTION);

export const CalendarView = z.object({
  team: z.string(),
  country: z.string().nullable(),
  timezone: z.string().nullable(),
});
export type CalendarView = z.output<typeof CalendarView>;

export const MonitorsView = z.object({
  range: RangeView,
  freshness: MonitorView,
  completeness: MonitorView.extend({ measure: z.enum(MEASURES).nullable() }),
  dropRate: MonitorView,
  settings: z
    .object({ dayOnDay: Limit.nullable(), weekOnWeek: Limit.nullable(), disabled: z.array(z.enum(MONITORS)) })
    .describe("Set by hand, or else by the contract."),
  calendar: CalendarView.nullable().describe("Its owner's. Null without an owner."),
});
export type MonitorsView = z.output<typeof MonitorsView>;

export const MonitorsChange = z.strictObject({
  ...OneDataset.shape,
  dayOnDay: Limit.nullish().describe(
    "The most that a day's rows may differ from the day before. Null lets the contract say.",
  ),
  weekOnWeek: Limit.nullish().describe("The same, against a week earlier."),
  disabled: z.array(z.enum(MONITORS)).nullish().describe("Monitors that learn nothing. Stated limits still hold."),
});
export type MonitorsChange = z.output<typeof MonitorsChange>;

export const ExcuseInput = z.strictObject({
  ...OneDataset.shape,
  monitor: z.enum(MONITORS),
  at: eventTime("refuse").optional().describe("A time at which the verdict stood. The default is now."),
});
export type ExcuseInput = z.output<typeof ExcuseInput>;

export const ExcuseRemoval = ExcuseInput.extend({ at: eventTime("refuse").describe("The mark's `at`.") });
export type ExcuseRemoval = z.output<typeof ExcuseRemoval>;

export const ExcuseReceipt = z.object({ at: IsoTime.describe("Names the mark, for taking it back.") });
export type ExcuseReceipt = z.output<typeof ExcuseReceipt>;

export const CalendarChange = z.strictObject({
  team: Label,
  country: Label.nullish().describe("An ISO code such as US, GB or DE-BY, for its public holidays."),
  timezone: TimeZone.nullish().describe("Where its days and nights are counted."),
});
export type CalendarChange = z.output<typeof CalendarChange>;
