"use client";

import clsx from "clsx";
import type { ReactNode } from "react";
import { Bar, BarChart, CartesianGrid, Tooltip, XAxis, YAxis } from "recharts";
import type { Tone } from "@/components/ui/status";
import { sumBy } from "@/lib/model/collections";
import { formatCompact, formatCount, formatDate } from "@/lib/model/format";
import { dayOfIso, eachDay } from "@/lib/model/ranges";
import { DAY } from "@/lib/model/time";
import { Frame, type Key, Tip } from "./frame";
import { dayTicks, GRID, MARGIN, roundTicks, seriesColor, TIME_AXIS, VALUE_AXIS } from "./style";
import { usePointLinks } from "./use-point-links";

export interface CountSeries {
  name: string;
  tone?: Tone;
  points: { day: string; count: number; href?: string }[];
}

interface CountChartProps {
  label: string;
  /** Stacked from the bottom up. */
  series: CountSeries[];
  /** The ISO days that the axis spans. */
  range: { from: string; to: string };
  /** What is counted, in the plural. */
  unit?: string;
  empty?: string;
  height?: number;
}

interface Row {
  x: number;
  points: (CountSeries["points"][number] | undefined)[];
}

export function CountChart({
  label,
  series,
  range,
  unit = "rows",
  empty = `No ${unit} in this range.`,
  height = 220,
}: CountChartProps): ReactNode {
  const { aim, handlers } = usePointLinks();
  const byDay = series.map(({ points }) => new Map(points.map((point) => [dayOfIso(point.day), point])));
  const rows = eachDay({ first: dayOfIso(range.from), last: dayOfIso(range.to) }).map(
    (day): Row => ({ x: day * DAY, points: byDay.map((points) => points.get(day)) }),
  );
  const all = series.flatMap(({ points }) => points);
  const keys = series.map(({ name, tone }, index): Key => ({ name, color: seriesColor(index, tone) }));
  const totals = rows.map(({ points }) => sumBy(points, (point) => point?.count ?? 0));
  const ticks = roundTicks(0, Math.max(1, ...totals)).filter(Number.isInteger);

  function tip({ label: x }: { label?: string | number }): ReactNode {
    const row = rows.find((candidate) => candidate.x === x);
    aim(row?.points.find((point) => point?.href)?.href);
    if (!row) return null;
    const lines = keys.flatMap((key, index) => {
      const point = row.points[index];
      return point ? [{ ...key, value: formatCount(point.count) }] : [];
    });
    return <Tip title={`${formatDate(row.x)}, ${unit}`} lines={lines} />;
  }

  return (
    <Frame label={label} height={height} legend={keys} empty={!all.some(({ count }) => count > 0) && empty}>
      <div {...handlers} className={clsx("h-full", all.some(({ href }) => href) && "**:cursor-pointer")}>
        <BarChart
          responsive
          width="100%"
          height="100%"
          data={rows}
          margin={MARGIN}
          barCategoryGap="14%"
          aria-label={label}
        >
          <CartesianGrid {...GRID} />
          <XAxis {...TIME_AXIS} ticks={dayTicks(Date.parse(range.from), Date.parse(range.to))} />
          <YAxis {...VALUE_AXIS} domain={[0, ticks.at(-1) ?? 1]} ticks={ticks} tickFormatter={formatCompact} />
          <Tooltip
            content={tip}
            filterNull={false}
            isAnimationActive={false}
            cursor={{ fill: "var(--color-sunken)" }}
          />
          {keys.map(({ name, color }, index) => (
            <Bar
              key={name}
              stackId="all"
              dataKey={(row: Row) => row.points[index]?.count ?? null}
              fill={color}
              maxBarSize={32}
              isAnimationActive={false}
            />
          ))}
        </BarChart>
      </div>
    </Frame>
  );
}
