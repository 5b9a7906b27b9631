// How unlikely a difference between two sets of rows is by chance alone, as -ln p.
import { positionOf } from "@/lib/model/profile/scale";
import type { Kind } from "@/lib/model/profile/schema";

export interface Share {
  count: number;
  of: number;
}

export function rateOf({ count, of }: Share): number {
  return of === 0 ? 0 : count / of;
}

function divergence(share: Share, pooled: number): number {
  const term = (seen: number, expected: number): number => (seen === 0 ? 0 : seen * Math.log(seen / expected));
  return term(share.count, share.of * pooled) + term(share.of - share.count, share.of * (1 - pooled));
}

/** The likelihood ratio of two rates against one, with the Chernoff bound as p. It holds for counts of 0 too. */
export function surpriseOfShares(before: Share, after: Share): number {
  const pooled = rateOf({ count: before.count + after.count, of: before.of + after.of });
  return divergence(before, pooled) + divergence(after, pooled) - Math.LN2;
}

/** Cohen's h: 0% to 1% is as large a change as 45% to 55%. */
export function sizeOfChange(before: Share, after: Share): number {
  return 2 * Math.abs(Math.asin(Math.sqrt(rateOf(after))) - Math.asin(Math.sqrt(rateOf(before))));
}

/** The least share by which `lower` has more values than `higher` at or below some point. */
function leadOf(lower: number[], higher: number[]): number {
  let [lead, passed] = [0, 0];
  for (const [percent, point] of lower.entries()) {
    while ((higher[passed] ?? Infinity) <= point) passed++;
    lead = Math.max(lead, percent - Math.min(passed, 100));
  }
  return lead / 100;
}

/** The Kolmogorov–Smirnov distance each way. From percentiles it can be 2% too small, and never too large. */
export function shiftBetween(kind: Kind, before: string[], after: string[]): { up: number; down: number } {
  const [old, now] = [before, after].map((values) => values.map((value) => positionOf(kind, value))) as [
    number[],
    number[],
  ];
  return { up: leadOf(old, now), down: leadOf(now, old) };
}

export function surpriseOfShift(distance: number, before: number, after: number): number {
  return (2 * distance ** 2 * before * after) / (before + after) - Math.LN2;
}
