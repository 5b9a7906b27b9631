import * as z from "zod";
import { LIMITS } from "@/lib/model/limits";
import { type DayRange, DEFAULT_RANGE, dayOfIso, daysIn, RANGE_PRESETS } from "@/lib/model/ranges";
import { dayOf, isoDay } from "@/lib/model/time";
import { IsoDay } from "./common";

const Day = z.iso.date("is not a day like 2027-01-02").refine((day) => day >= "1972", "is before 1972");

const RangeFields = z.object({
  range: z.enum(RANGE_PRESETS).optional().describe(`UTC days up to \`to\`. The default is ${DEFAULT_RANGE}.`),
  from: Day.optional().describe("The first UTC day, instead of `range`."),
  to: Day.optional().describe("The last UTC day. The default is today."),
});
export type RangeQuery = z.output<typeof RangeFields>;

export function resolveRange({ range = DEFAULT_RANGE, from, to }: RangeQuery, now = Date.now()): DayRange {
  const last = to ? dayOfIso(to) : dayOf(now);
  return { first: from ? dayOfIso(from) : last - daysIn(range) + 1, last };
}

/** `range`, `from` and `to`. Add a call's other parameters with `safeExtend`, which keeps the rule between them. */
export const RangeQuery = RangeFields.superRefine((query, context) => {
  const { first, last } = resolveRange(query);
  const refuse = (message: string): void => context.addIssue({ code: "custom", path: ["from"], message });
  if (first > last) refuse(`is after the range's last day, ${isoDay(last)}`);
  if (last - first >= LIMITS.rangeDays) refuse(`a range holds at most ${LIMITS.rangeDays} days`);
});

/** The range that an answer covers. */
export const RangeView = z.object({ preset: z.enum(RANGE_PRESETS).nullable(), from: IsoDay, to: IsoDay });
export type RangeView = z.output<typeof RangeView>;

export function viewRange(query: RangeQuery, { first, last }: DayRange = resolveRange(query)): RangeView {
  const preset = query.from || query.to ? null : (query.range ?? DEFAULT_RANGE);
  return { preset, from: isoDay(first), to: isoDay(last) };
}
