import { formatDate, formatShortDate } from "./format";
import { dayOf, isoDay } from "./time";

export const RANGE_PRESETS = ["7d", "30d", "90d", "365d"] as const;
export type RangePreset = (typeof RANGE_PRESETS)[number];
export const DEFAULT_RANGE: RangePreset = "30d";

/** Whole UTC days, both included. */
export interface DayRange {
  first: number;
  last: number;
}

export function daysIn(preset: RangePreset): number {
  return Number.parseInt(preset, 10);
}

/** The day of an ISO day or time. */
export function dayOfIso(text: string): number {
  return dayOf(Date.parse(text));
}

export function eachDay({ first, last }: DayRange): number[] {
  return Array.from({ length: last - first + 1 }, (_, index) => first + index);
}

/** "in the last 30 days", or "from 3 Dec to 2 Jan 2027". */
export function describeRange({ preset, from, to }: { preset: RangePreset | null; from: string; to: string }): string {
  if (preset) return `in the last ${daysIn(preset)} days`;
  if (from === to) return `on ${formatDate(from)}`;
  return `from ${(from.slice(0, 4) === to.slice(0, 4) ? formatShortDate : formatDate)(from)} to ${formatDate(to)}`;
}

/** The query for a range of the usual length that ends with the day of `time`. */
export function rangeEnding(time: string): { range: undefined; from: string; to: string } {
  const last = dayOfIso(time);
  return { range: undefined, from: isoDay(last - daysIn(DEFAULT_RANGE) + 1), to: isoDay(last) };
}
