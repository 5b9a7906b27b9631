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
export const VALUE_AXIS = { ...AXIS, width: 48, tickCount: 5 };

/** Evenly spaced UTC midnights, ending with the last one. */
export function dayTicks(start: number, end: number): number[] {
  const step = Math.max(1, Math.ceil((end - start) / DAY / MOST_TICKS)) * DAY;
  const ticks: number[] = [];
  for (let tick = end - (end % DAY); tick >= start; tick -= step) ticks.unshift(tick);
  return ticks;
}
