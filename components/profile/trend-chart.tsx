"use client";

import type { ReactNode } from "react";
import { Area, CartesianGrid, ComposedChart, Line, Tooltip, XAxis, YAxis } from "recharts";
import { Frame, Tip } from "@/components/charts/frame";
import { GRID, MARGIN, TIME_AXIS, VALUE_AXIS } from "@/components/charts/style";
import { usePointLinks } from "@/components/charts/use-point-links";
import { TONES } from "@/components/ui/status";
import { formatCompact, formatRate, formatTime } from "@/lib/model/format";
import { DAY, isoTime } from "@/lib/model/time";

export interface TrendPoint {
  x: number;
  value: number | null;
  shown: string;
  band?: [number, number];
  detail?: string;
  href: string;
}

interface TrendChartProps {
  label: string;
  /** Oldest first. */
  points: TrendPoint[];
  isRate?: boolean;
}

const { color } = TONES.accent;

function formatNumber(number: number): string {
  return Math.abs(number) < 10 ? String(Number(number.toPrecision(2))) : formatCompact(number);
}

export function TrendChart({ label, points, isRate }: TrendChartProps): ReactNode {
  const { aim, handlers } = usePointLinks();
  const isBrief = (points.at(-1)?.x ?? 0) - (points[0]?.x ?? 0) < DAY;

  function tip({ label: x }: { label?: string | number }): ReactNode {
    const point = points.find((each) => each.x === x);
    aim(point?.href);
    return (
      point && (
        <Tip title={formatTime(point.x)} lines={[{ name: label, color, value: point.shown, detail: point.detail }]} />
      )
    );
  }

  return (
    <div className="min-w-0">
      <h3 className="text-xs font-medium text-muted">{label}</h3>
      <Frame label={`${label} in each profile`} height={120} legend={[]}>
        <div {...handlers} className="h-full **:cursor-pointer">
          <ComposedChart responsive width="100%" height="100%" data={points} margin={MARGIN} aria-label={label}>
            <CartesianGrid {...GRID} />
            <XAxis {...TIME_AXIS} {...(isBrief && { tickFormatter: (x: number) => isoTime(x).slice(11, 16) })} />
            <YAxis
              {...VALUE_AXIS}
              tickCount={3}
              domain={[
                (low: number) => Math.min(low, 0),
                isRate ? (high: number) => Math.max(0.01, Math.ceil(high * 50) / 50) : "auto",
              ]}
              tickFormatter={isRate ? formatRate : formatNumber}
            />
            <Tooltip content={tip} filterNull={false} isAnimationActive={false} />
            <Area
              dataKey="band"
              stroke="none"
              fill={color}
              fillOpacity={0.12}
              activeDot={false}
              isAnimationActive={false}
            />
            <Line
              dataKey="value"
              stroke={color}
              strokeWidth={1.5}
              dot={points.length <= 30 && { r: 2, fill: color }}
              isAnimationActive={false}
            />
          </ComposedChart>
        </div>
      </Frame>
    </div>
  );
}
