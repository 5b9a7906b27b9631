"use client";

import type { ReactNode } from "react";
import { Bar, BarChart, CartesianGrid, Tooltip, XAxis, YAxis } from "recharts";
import { Frame, Tip } from "@/components/charts/frame";
import { AXIS, GRID, MARGIN, roundTicks, VALUE_AXIS } from "@/components/charts/style";
import { formatRate } from "@/lib/model/format";
import type { Bin } from "./bins";
import { SIDES } from "./sides";

export function HistogramChart({ label, bins }: { label: string; bins: Bin[] }): ReactNode {
  const isCompared = bins[0]?.before !== undefined;
  const sides = SIDES.filter(({ side }) => isCompared || side === "now");
  const ticks = roundTicks(0, Math.max(0.01, ...bins.flatMap(({ now, before = 0 }) => [now, before])));

  function tip({ label: position }: { label?: string | number }): ReactNode {
    const bin = bins[Number(position)];
    if (!bin) return null;
    const about = isCompared ? "about " : "";
    return (
      <Tip
        title={bin.title}
        lines={sides.map(({ side, ...key }) => ({ ...key, value: about + formatRate(bin[side] ?? 0) }))}
      />
    );
  }

  return (
    <Frame label={label} height={220} legend={isCompared ? sides : []}>
      <BarChart
        responsive
        width="100%"
        height="100%"
        data={bins}
        margin={MARGIN}
        barGap={0}
        barCategoryGap="12%"
        aria-label={label}
      >
        <CartesianGrid {...GRID} />
        <XAxis
          {...AXIS}
          minTickGap={20}
          tickMargin={6}
          interval="equidistantPreserveStart"
          tickFormatter={(position: number) => bins[position]?.start ?? ""}
        />
        <YAxis {...VALUE_AXIS} domain={[0, ticks.at(-1) ?? 1]} ticks={ticks} tickFormatter={formatRate} />
        <Tooltip content={tip} isAnimationActive={false} cursor={{ fill: "var(--color-sunken)" }} />
        {sides.map(({ side, color }) => (
          <Bar key={side} dataKey={side} fill={color} maxBarSize={48} isAnimationActive={false} />
        ))}
      </BarChart>
    </Frame>
  );
}
