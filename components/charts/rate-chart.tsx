"use client";

import clsx from "clsx";
import type { ReactNode } from "react";
import { CartesianGrid, type DotItemDotProps, Line, LineChart, ReferenceLine, Tooltip, XAxis, YAxis } from "recharts";
import type { Tone } from "@/components/ui/status";
import { entryOf } from "@/lib/model/collections";
import { counted, formatCount, formatDate, formatRate, formatTime } from "@/lib/model/format";
import { DAY } from "@/lib/model/time";
import { Frame, type Key, Tip, type TipLine } from "./frame";
import { limitKey, STOPPED, StoppedMark } from "./marks";
import { dayTicks, GRID, MARGIN, roundTicks, seriesColor, TIME_AXIS, VALUE_AXIS } from "./style";
import { usePointLinks } from "./use-point-links";

/** One day, or one run. */
export type RatePoint = ({ day: string } | { time: string }) & {
  rate: number | null;
  received?: number | null;
  removed?: number | null;
  /** A day's stopped loads, or whether the run was stopped. */
  stopped?: number | boolean;
  /** Replaces the tooltip's line about rows. */
  note?: string;
  href?: string;
};

export interface RateSeries {
  name: string;
  tone?: Tone;
  points: RatePoint[];
}

interface RateChartProps {
  label: string;
  series: RateSeries[];
  /** The ISO days that the axis spans. Without it, the points decide. */
  range?: { from: string; to: string };
  limit?: number | null;
  /** The ends of the axis. Without them it starts at 0, and the points and the limit decide its top. */
  scale?: [number, number];
  /** What happened to the `removed` rows, as in "30 of 1,000 rows removed". */
  verb?: string;
  /** Names a lone series too, for a chart whose title does not. */
  named?: boolean;
  empty?: string;
  height?: number;
}

interface Row {
  x: number;
  points: (RatePoint | undefined)[];
}

function toRows(series: RateSeries[], byDay: boolean, range: RateChartProps["range"]): [Row[], [number, number]] {
  const rows = new Map<number, Row>();
  const rowAt = (x: number): Row => entryOf(rows, x, (): Row => ({ x, points: [] }));
  series.forEach(({ points }, index) => {
    for (const point of points) {
      let x = Date.parse("day" in point ? point.day : point.time);
      // Runs at the same instant each keep their point.
      while (rows.get(x)?.points[index]) x += 1;
      rowAt(x).points[index] = point;
    }
  });
  const start = range ? Date.parse(range.from) : Math.min(...rows.keys());
  const end = range ? Date.parse(range.to) + (byDay ? 0 : DAY - 1) : Math.max(...rows.keys());
  if (byDay) for (let x = start; x <= end; x += DAY) rowAt(x);
  return [[...rows.values()].sort((a, b) => a.x - b.x), [start, end]];
}

/** A stopped run is in no rate, so it is marked apart from the line. */
function lineValue(point: RatePoint | undefined): number | null {
  return !point || ("time" in point && point.stopped) ? null : point.rate;
}

function describe({ note, received, removed, stopped }: RatePoint, verb: string): string {
  const rows = received && removed != null ? `${formatCount(removed)} of ${counted(received, "row")} ${verb}` : "";
  const stops = stopped === true ? "stopped, so nothing was published" : stopped && counted(stopped, "stopped load");
  return [note ?? rows, stops].filter(Boolean).join("; ");
}

export function RateChart({
  label,
  series,
  range,
  limit,
  scale,
  verb = "removed",
  named,
  empty = "No row counts in this range.",
  height = 220,
}: RateChartProps): ReactNode {
  const { aim, handlers } = usePointLinks();
  const all = series.flatMap(({ points }) => points);
  const byDay = all.every((point) => "day" in point);
  const [rows, domain] = toRows(series, byDay, range);
  const keys = series.map(({ name, tone }, index): Key => ({ name, color: seriesColor(index, tone) }));
  const legend = named || keys.length > 1 ? [...keys] : [];
  if (limit != null) legend.push(limitKey(limit));
  if (all.some(({ stopped }) => stopped)) legend.push(STOPPED);
  const highest = all.reduce((most, { rate }) => Math.max(most, rate ?? 0), limit ?? 0);
  const ticks = roundTicks(...(scale ?? [0, highest || 0.01]));

  function tip({ label: x }: { label?: string | number }): ReactNode {
    const row = rows.find((candidate) => candidate.x === x);
    aim(row?.points.find((point) => point?.href)?.href);
    if (!row) return null;
    const lines = keys.flatMap((key, index): TipLine[] => {
      const point = row.points[index];
      if (!point || (point.rate === null && !point.stopped)) return [];
      return [{ ...key, value: formatRate(point.rate), detail: describe(point, verb) }];
    });
    return <Tip title={(byDay ? formatDate : formatTime)(row.x)} lines={lines} />;
  }

  /** A line needs two points, so one between gaps is drawn as a dot. */
  function dotOf(line: number, color: string): (dot: DotItemDotProps) => ReactNode {
    return ({ cx, cy, index }) => {
      const has = (at: number): boolean => lineValue(rows[at]?.points[line]) !== null;
      return has(index) && !has(index - 1) && !has(index + 1) ? <circle cx={cx} cy={cy} r={2.5} fill={color} /> : null;
    };
  }

  return (
    <Frame
      label={label}
      height={height}
      legend={legend}
      empty={!all.some((p) => p.rate !== null || p.stopped) && empty}
    >
      <div {...handlers} className={clsx("h-full", all.some(({ href }) => href) && "**:cursor-pointer")}>
        <LineChart responsive width="100%" height="100%" data={rows} margin={MARGIN} aria-label={label}>
          <CartesianGrid {...GRID} />
          <XAxis
            {...TIME_AXIS}
            type="number"
            domain={domain}
            ticks={dayTicks(...domain)}
            padding={{ left: 6, right: 6 }}
          />
          <YAxis {...VALUE_AXIS} domain={[ticks[0] ?? 0, ticks.at(-1) ?? 1]} ticks={ticks} tickFormatter={formatRate} />
          <Tooltip
            content={tip}
            filterNull={false}
            isAnimationActive={false}
            cursor={{ stroke: "var(--color-line-strong)" }}
          />
          {limit != null && (
            <ReferenceLine y={limit} ifOverflow="extendDomain" stroke={limitKey(limit).color} strokeDasharray="4 4" />
          )}
          {keys.map(({ name, color }, index) => (
            <Line
              key={name}
              dataKey={(row: Row) => lineValue(row.points[index])}
              stroke={color}
              strokeWidth={1.75}
              dot={dotOf(index, color)}
              activeDot={{ r: 4, stroke: "var(--color-surface)" }}
              isAnimationActive={false}
            />
          ))}
          {series.map(
            ({ name, points }, index) =>
              points.some(({ stopped }) => stopped) && (
                <Line
                  key={`stopped ${name}`}
                  dataKey={({ points: { [index]: point } }: Row) => (point?.stopped ? (point.rate ?? 0) : null)}
                  stroke="none"
                  dot={StoppedMark}
                  activeDot={false}
                  isAnimationActive={false}
                />
              ),
          )}
        </LineChart>
      </div>
    </Frame>
  );
}
