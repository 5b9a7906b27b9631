// Numbers and times on one axis, for bins and comparisons. What is shown of a value is always its own text.
import { DAY, HOUR, MINUTE } from "@/lib/model/time";
import type { ColumnProfile, Kind } from "./schema";

const BINS = 30;
const TIME_STEPS = [1000, 10_000, MINUTE, 5 * MINUTE, 15 * MINUTE, HOUR, 3 * HOUR, 6 * HOUR, 12 * HOUR, DAY];

export type Scaled = Pick<ColumnProfile, "kind" | "type">;

export function isWhole({ kind, type }: Scaled): boolean {
  return kind === "number" && /int|,0\)/.test(type);
}

export function positionOf(kind: Kind, value: string): number {
  return (kind === "time" ? Date.parse(value) : Number(value)) || 0;
}

export function textAt({ kind, type }: Scaled, position: number): string {
  if (kind !== "time") return String(Number(position.toPrecision(15)));
  return new Date(position).toISOString().replace(type === "date" ? /T.*Z/ : /\.000(?=Z)/, "");
}

/** To 1, 2 or 5 times a power of ten. */
export function roundUp(least: number): number {
  const unit = 10 ** Math.floor(Math.log10(least));
  return Number((unit * ([1, 2, 5].find((multiple) => multiple * unit >= least) ?? 10)).toPrecision(1));
}

function stepOf(column: Scaled, least: number): number {
  if (column.kind !== "time") return Math.max(roundUp(least), Number(isWhole(column)));
  const steps = column.type === "date" ? [DAY] : TIME_STEPS;
  return steps.find((step) => step >= least) ?? roundUp(least / DAY) * DAY;
}

/** Where the bulk of the values lies. One far outlier would otherwise squeeze all the rest into one bin. */
export function bulkOf(kind: Kind, percentiles: string[]): [low: number, high: number] {
  const at = (percent: number): number => positionOf(kind, percentiles[percent] ?? "");
  const reach = at(98) - at(2);
  if (reach === 0) return [at(0), at(100)];
  return [at(0) < at(2) - reach / 2 ? at(2) : at(0), at(100) > at(98) + reach / 2 ? at(98) : at(100)];
}

/** Round positions that cut a range into even bins. */
export function cutsBetween(column: Scaled, low: number, high: number): number[] {
  const step = stepOf(column, high / BINS - low / BINS);
  // Past 15 digits a position is too coarse to cut at.
  if (!(high > low && step > Math.max(Math.abs(low), Math.abs(high)) * 1e-14)) return [];
  const isStepwise = isWhole(column) || column.type === "date";
  const first = Math.floor(low / step) + 1;
  return Array.from({ length: BINS + 1 }, (_, index) => Number(((first + index) * step).toPrecision(15))).filter(
    (cut) => cut > low && (cut < high || (isStepwise && cut === high)),
  );
}
