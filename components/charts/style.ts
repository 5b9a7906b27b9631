// What makes every chart look alike.
import { TONES, type Tone } from "@/components/ui/status";
import { formatShortDate } from "@/lib/model/format";
import { DAY } from "@/lib/model/time";

const SERIES_COLORS = 6;
const MOST_TICKS = 8;

export function seriesColor(index: number, tone?: Tone): string {
  return tone ? TONES[tone].color : `var(--color-series-${(index % SERIES_COLORS) + 1})`;
}

export const MARGIN = { top: 10, right: 12, bottom: 0, left: 0 };
export const GRID = { vertical: false, stroke: "var(--color-line)" };
export const AXIS = { axisLine: false, tickLine: false, tick: { fill: "var(--color-muted)", fontSize: 11 } };
export const TIME_AXIS = { ...AXIS, dataKey: "x", minTickGap: 24, tickMargin: 6, tickFormatter: formatShortDate };
export const VALUE_AXIS = { ...AXIS, width: 48, interval: 0 };

/** Evenly spaced UTC midnights, ending with the last one. */
export function dayTicks(start: number, end: number): number[] {
  const step = Math.max(1, Math.ceil((end - start) / DAY / MOST_TICKS)) * DAY;
  const ticks: number[] = [];
  for (let tick = end - (end % DAY); tick >= start; tick -= step) ticks.unshift(tick);
  return ticks;
}

/** Steps of 1, 2 or 5, which a short label shows exactly. Recharts' own can be 0.7% or 1.25%. */
export function roundTicks(bottom: number, top: number): number[] {
  const least = (top - bottom) / 5;
  const unit = 10 ** Math.floor(Math.log10(least));
  const step = unit * ([1, 2, 5].find((multiple) => multiple * unit >= least * 0.999) ?? 10);
  const steps = Math.ceil((top - bottom) / step - 1e-9);
  return Array.from({ length: steps + 1 }, (_, index) => Number((bottom + index * step).toPrecision(6)));
}
