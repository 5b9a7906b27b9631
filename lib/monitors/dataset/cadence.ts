// Loads at an interval that does not divide the day: every 5 hours gives most days 5 loads, and some days 4.

import { sumOf } from "@/lib/model/collections";
import { DAY } from "@/lib/model/time";
import { median } from "@/lib/monitors/statistics";
import type { Load } from "./observe";

const GAPS = { least: 14, most: 40, onTime: 0.8 };
/** A load is on time within this share of the interval. */
const TOLERANCE = 0.1;
/** With more loads a day, one more or fewer is within any band. */
const MOST_LOADS_A_DAY = 8;
/** How far the loads of a day must be from a whole number, as a share of it. */
const LEAST_REMAINDER = 0.015;

/** Undefined for loads that keep no interval, or that come at the same times every day. */
export function offbeatInterval(loads: Load[]): number | undefined {
  const recent = loads.slice(-GAPS.most - 1);
  const gaps = recent.slice(1).map(({ at }, index) => at - (recent[index] as Load).at);
  if (gaps.length < GAPS.least) return undefined;
  const usual = median(gaps);
  const onTime = gaps.filter((gap) => Math.abs(gap - usual) <= TOLERANCE * usual);
  const interval = sumOf(onTime) / onTime.length;
  const mean = sumOf(gaps) / gaps.length;
  const perDay = DAY / interval;
  // Loads that rest at night or at weekends keep their interval, and still follow the day.
  const keepsUp = mean <= interval * (1 + TOLERANCE);
  // A late or missing load can put one of these off the beat, but hardly all three.
  const isOffbeat = [interval, usual, mean].every(
    (each) => Math.abs(DAY / each / Math.round(perDay) - 1) > LEAST_REMAINDER,
  );
  const isSteady = keepsUp && onTime.length >= GAPS.onTime * gaps.length;
  return isSteady && isOffbeat && perDay > 1 && perDay < MOST_LOADS_A_DAY ? interval : undefined;
}
