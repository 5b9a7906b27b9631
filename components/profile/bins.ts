// Two profiles of a column, on the same bins.
import { sumBy } from "@/lib/model/collections";
import { formatValue } from "@/lib/model/profile/format";
import { bulkOf, cutsBetween, positionOf, textAt } from "@/lib/model/profile/scale";
import { type ColumnProfile, isComplete, type Kind, type Values } from "@/lib/model/profile/schema";

export interface Bin {
  /** For the axis. */
  start: string;
  title: string;
  now: number;
  before?: number;
}

/** Exact where every value is listed, and otherwise read from the percentiles. */
function shareBelow(kind: Kind, values: Values, cut: number): number {
  const { top, basis, percentiles = [] } = values;
  if (isComplete(top, values))
    return sumBy(top, ({ value, count }) => (positionOf(kind, value) < cut ? count : 0)) / basis;
  const points = percentiles.map((value) => positionOf(kind, value));
  const next = points.findIndex((point) => point >= cut);
  if (next <= 0) return next === 0 ? 0 : 1;
  const [from = 0, to = 0] = points.slice(next - 1);
  return (next - 1 + (cut - from) / (to - from)) / 100;
}

function titled(column: ColumnProfile, edges: string[], bin: number): Pick<Bin, "start" | "title"> {
  const [start = "", end] = edges.slice(bin, bin + 2).map((edge) => formatValue(column, edge));
  return { start, title: start === end ? start : `${start} to ${bin + 2 < edges.length ? "under " : ""}${end}` };
}

/** Without a baseline, they are the column's own histogram. */
export function binsOf(column: ColumnProfile, baseline: Values | undefined): Bin[] {
  const { kind, values } = column;
  if (!values?.histogram || !values.percentiles) return [];
  const { histogram, percentiles, basis } = values;
  if (!baseline?.percentiles)
    return histogram.counts.map((count, bin) => ({ ...titled(column, histogram.edges, bin), now: count / basis }));

  const bulk = [...bulkOf(kind, percentiles), ...bulkOf(kind, baseline.percentiles)];
  const cuts = cutsBetween(column, Math.min(...bulk), Math.max(...bulk));
  const ends = [values.min, values.max, baseline.min, baseline.max]
    .flatMap((end) => end ?? [])
    .sort((a, b) => positionOf(kind, a) - positionOf(kind, b));
  const edges = [ends[0] ?? "", ...cuts.map((cut) => textAt(column, cut)), ends.at(-1) ?? ""];
  const shareIn = (side: Values, bin: number): number =>
    shareBelow(kind, side, cuts[bin] ?? Infinity) - shareBelow(kind, side, cuts[bin - 1] ?? -Infinity);
  return edges
    .slice(1)
    .map((_, bin) => ({ ...titled(column, edges, bin), now: shareIn(values, bin), before: shareIn(baseline, bin) }));
}
