// From a column's values and how often each occurs, to its percentiles, histogram, top values and patterns.

import { compareText, sumBy } from "@/lib/model/collections";
import { PROFILE_LIMITS } from "@/lib/model/limits";
import { patternOf } from "./patterns";
import { bulkOf, cutsBetween, positionOf, type Scaled, textAt } from "./scale";
import type { Tally, Values } from "./schema";

const TOP_VALUES = 10;
const TOP_PATTERNS = 20;
/** In a sample, a value that comes up once or twice is there by chance. */
const LEAST_SAMPLED = 5;

/** Equal values must be next to each other. */
export function talliesOf(sorted: (string | null)[]): Tally[] {
  const tallies: Tally[] = [];
  let last: Tally | undefined;
  for (const value of sorted) {
    if (last?.value === value) last.count++;
    else if (value !== null) {
      last = { value, count: 1 };
      tallies.push(last);
    }
  }
  return tallies;
}

function mostFrequent(tallies: Tally[], most: number): Tally[] {
  const least =
    Float64Array.from(tallies.map(({ count }) => count))
      .sort()
      .at(-most) ?? 0;
  return tallies
    .filter(({ count }) => count >= least)
    .sort((a, b) => b.count - a.count)
    .slice(0, most);
}

function patternsOf(tallies: Tally[]): Tally[] {
  const counts = new Map<string, number>();
  for (const { value, count } of tallies) {
    const pattern = patternOf(value);
    counts.set(pattern, (counts.get(pattern) ?? 0) + count);
  }
  const patterns = Array.from(counts, ([value, count]) => ({ value, count }));
  return mostFrequent(
    patterns.sort((a, b) => compareText(a.value, b.value)),
    TOP_PATTERNS,
  );
}

/** Each is a value of the column: the least that this share of them does not exceed. */
function percentilesOf(tallies: Tally[], basis: number): string[] {
  const percentiles: string[] = [];
  let seen = 0;
  for (const { value, count } of tallies) {
    seen += count;
    while (percentiles.length * basis <= seen * 100) percentiles.push(value);
  }
  return percentiles;
}

function histogramOf(column: Scaled, tallies: Tally[], percentiles: string[]): Values["histogram"] {
  const cuts = cutsBetween(column, ...bulkOf(column.kind, percentiles));
  const counts = [0, ...cuts.map(() => 0)];
  let bin = 0;
  for (const { value, count } of tallies) {
    const position = positionOf(column.kind, value);
    while (position >= (cuts[bin] ?? Infinity)) bin++;
    counts[bin] = (counts[bin] ?? 0) + count;
  }
  return { edges: [percentiles[0] ?? "", ...cuts.map((cut) => textAt(column, cut)), percentiles[100] ?? ""], counts };
}

/** `tallies` are in the order of their values. `measured` is what was found on all rows, which a sample may miss. */
export function summarise(
  column: Scaled,
  tallies: Tally[],
  measured: Omit<Values, "basis" | "top">,
): Values | undefined {
  const basis = sumBy(tallies, ({ count }) => count);
  if (basis === 0) return undefined;
  const least = measured.sampled ? LEAST_SAMPLED : 2;
  const top =
    tallies.length <= PROFILE_LIMITS.listedValues && !measured.sampled
      ? mostFrequent(tallies, PROFILE_LIMITS.listedValues)
      : mostFrequent(
          tallies.filter(({ count }) => count >= least),
          TOP_VALUES,
        );
  const values = { basis, ...measured, top };
  if (column.kind === "text") return { ...values, patterns: patternsOf(tallies) };
  if (column.kind !== "number" && column.kind !== "time") return values;
  const percentiles = percentilesOf(tallies, basis);
  const { min = percentiles[0] ?? "", max = percentiles[100] ?? "" } = measured;
  [percentiles[0], percentiles[100]] = [min, max];
  return { ...values, min, max, percentiles, histogram: histogramOf(column, tallies, percentiles) };
}
