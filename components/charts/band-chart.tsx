"use client";

import type { ReactNode } from "react";
import {
  Bar,
  CartesianGrid,
  ComposedChart,
  type DotItemDotProps,
  Line,
  ReferenceLine,
  Tooltip,
  XAxis,
  YAxis,
} from "recharts";
import { TONES, type Tone } from "@/components/ui/status";
import { counted, formatCompact, formatCount, formatDate, formatDuration, formatRate } from "@/lib/model/format";
import { dayOfIso, eachDay } from "@/lib/model/ranges";
import { DAY, HOUR } from "@/lib/model/time";
import { Frame, type Key, Tip, type TipLine } from "./frame";
import { limitKey, STOPPED, StoppedMark } from "./marks";
import { dayTicks, GRID, MARGIN, roundTicks, seriesColor, TIME_AXIS, VALUE_AXIS } from "./style";
import { usePointLinks } from "./use-point-links";

export interface BandPoint {
  day: string;
  value: number | null;
  band?: { low: number; high: number } | null;
  flagged?: boolean;
  /** Still going on, and so apart from the line. */
  partial?: boolean;
  stopped?: number;
  note?: string;
  href: string;
}

interface BandChartProps {
  label: string;
  /** What the line shows. */
  name: string;
  unit: keyof typeof UNITS;
  points: BandPoint[];
  range: { from: string; to: string };
  /** Of the flagged points. */
  tone: Tone;
  limit?: number;
  empty: string;
}

interface Row {
  x: number;
  point: BandPoint | undefined;
}

const UNITS = {
  hours: {
    tick: (hours: number) =>
      hours > 0 && hours < 1 ? `${formatCompact(hours * 60)} min` : `${formatCompact(hours)} h`,
    full: (hours: number) => formatDuration(hours * HOUR),
  },
  rows: { tick: formatCompact, full: formatCount },
  rate: { tick: formatRate, full: formatRate },
};
const HEIGHT = 170;
const LIMIT_REACH = 4;
const COLOR = seriesColor(0);
const BAND: Key = { name: "Expected", color: "color-mix(in oklab, var(--color-series-1) 18%, var(--color-surface))" };

function lineValue({ point }: Partial<Row> = {}): number | null {
  return point && !point.partial ? point.value : null;
}

function axisOf(points: BandPoint[], unit: BandChartProps["unit"], limit = 0): number[] {
  const values = points.flatMap(({ value, band }) => [value ?? 0, band?.high ?? 0]);
  const [bottom, top] = [Math.min(0, ...values), Math.max(limit, ...values) || (unit === "rate" ? 0.01 : 1)];
  const step = roundTicks(0, top - bottom)[1] ?? 1;
  const ticks = roundTicks(Math.floor(bottom / step) * step, top);
  return unit === "rows" ? ticks.filter(Number.isInteger) : ticks;
}

/** A value for each day over the range that was expected of it. */
export function BandChart({ label, name, unit, points, range, tone, limit, empty }: BandChartProps): ReactNode {
  const { aim, handlers } = usePointLinks();
  const { tick, full } = UNITS[unit];
  const byDay = new Map(points.map((point) => [dayOfIso(point.day), point]));
  const rows = eachDay({ first: dayOfIso(range.from), last: dayOfIso(range.to) }).map(
    (day): Row => ({ x: day * DAY, point: byDay.get(day) }),
  );
  // A limit far above every rate would flatten the line and hide its band.
  const isLimitNear = limit !== undefined && limit <= LIMIT_REACH * (axisOf(points, unit).at(-1) ?? 0);
  const ticks = axisOf(points, unit, isLimitNear ? limit : 0);
  const line: Key = { name, color: COLOR };
  const flag: Key = { name: "Flagged", color: TONES[tone].color, shape: "diamond" };
  const legend = [
    line,
    points.some(({ band }) => band) && BAND,
    points.some(({ flagged }) => flagged) && flag,
    isLimitNear && limitKey(limit),
    points.some(({ stopped }) => stopped) && STOPPED,
  ].filter((key) => key !== false);

  function tip({ label: x }: { label?: string | number }): ReactNode {
    const row = rows.find((candidate) => candidate.x === x);
    aim(row?.point?.href);
    if (!row) return null;
    const { value = null, band, flagged, partial, stopped, note } = row.point ?? {};
    const lines: TipLine[] = [];
    if (value !== null)
      lines.push({
        ...(flagged ? flag : line),
        name,
        value: `${full(value)}${partial ? " so far" : ""}`,
        detail: note,
      });
    if (band) lines.push({ ...BAND, value: `${band.low > 0 ? full(band.low) : "up"} to ${full(band.high)}` });
    if (stopped) lines.push({ ...STOPPED, value: counted(stopped, "load") });
    return <Tip title={formatDate(row.x)} lines={lines} />;
  }

  /** A line needs two points, so one between gaps is a dot. */
  function mark({ cx, cy, index }: DotItemDotProps): ReactNode {
    const point = rows[index]?.point;
    if (cx == null || cy == null || point?.value == null) return null;
    if (point.flagged)
      return <path d={`M${cx} ${cy - 5.5}l5.5 5.5-5.5 5.5-5.5-5.5z`} fill={flag.color} stroke="var(--color-surface)" />;
    if (point.partial)
      return <circle cx={cx} cy={cy} r={3} fill="var(--color-surface)" stroke={COLOR} strokeWidth={1.5} />;
    const isAlone = lineValue(rows[index - 1]) === null && lineValue(rows[index + 1]) === null;
    return isAlone ? <circle cx={cx} cy={cy} r={2.5} fill={COLOR} /> : null;
  }

  const still = { isAnimationActive: false };
  return (
    <Frame
      label={label}
      height={HEIGHT}
      legend={legend}
      empty={!points.some(({ value, stopped }) => value !== null || stopped) && empty}
    >
      <div {...handlers} className="h-full **:cursor-pointer">
        <ComposedChart
          responsive
          width="100%"
          height="100%"
          data={rows}
          margin={MARGIN}
          barCategoryGap={0}
          aria-label={label}
        >
          <CartesianGrid {...GRID} />
          <XAxis {...TIME_AXIS} ticks={dayTicks(Date.parse(range.from), Date.parse(range.to))} />
          <YAxis {...VALUE_AXIS} domain={[ticks[0] ?? 0, ticks.at(-1) ?? 1]} ticks={ticks} tickFormatter={tick} />
          <Tooltip content={tip} filterNull={false} cursor={{ stroke: "var(--color-line-strong)" }} {...still} />
          <Bar
            dataKey={({ point }: Row) => (point?.band ? [point.band.low, point.band.high] : null)}
            fill={BAND.color}
            stroke={BAND.color}
            {...still}
          />
          {isLimitNear && <ReferenceLine y={limit} stroke={limitKey(limit).color} strokeDasharray="4 4" />}
          <Line dataKey={lineValue} stroke={COLOR} strokeWidth={1.75} dot={false} activeDot={false} {...still} />
          <Line
            dataKey={({ point }: Row) => point?.value ?? null}
            stroke="none"
            dot={mark}
            activeDot={{ r: 4, fill: COLOR, stroke: "var(--color-surface)" }}
            {...still}
          />
          <Line
            dataKey={({ point }: Row) => (point?.stopped ? (point.value ?? 0) : null)}
            stroke="none"
            dot={StoppedMark}
            activeDot={false}
            {...still}
          />
        </ComposedChart>
      </div>
    </Frame>
  );
}
