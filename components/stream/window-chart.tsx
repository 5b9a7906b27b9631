import type { ReactNode } from "react";
import { Bar, CartesianGrid, ComposedChart, Line, Tooltip, XAxis, YAxis } from "recharts";
import { Frame, type Key, Tip } from "@/components/charts/frame";
import { GRID, MARGIN, roundTicks, TIME_AXIS, VALUE_AXIS } from "@/components/charts/style";
import { sumOf } from "@/lib/model/collections";
import { formatShortDate } from "@/lib/model/format";
import { DAY, HOUR, MINUTE } from "@/lib/model/time";
import type { StreamView } from "@/lib/model/views/streams";

type Window = StreamView["windows"][number];

export interface WindowSeries extends Key {
  valueIn(window: Window): number | null;
}

interface WindowChartProps {
  label: string;
  stream: StreamView;
  /** Bars are stacked from the bottom up. */
  shape: "bars" | "lines";
  series: WindowSeries[];
  format(value: number): string;
  formatTick?(value: number): string;
  /** The unit in which the axis has round numbers, given its greatest value. */
  unitOf?(top: number): number;
  empty: string;
}

interface Row {
  x: number;
  window: Window | undefined;
}

const TICK_STEPS = [MINUTE / 2, MINUTE, 2 * MINUTE, 5 * MINUTE, 15 * MINUTE, HOUR, 2 * HOUR, 6 * HOUR, DAY, 2 * DAY];
const MOST_TICKS = 5;

function clockOf(time: number, withSeconds: boolean): string {
  return new Date(time).toISOString().slice(11, withSeconds ? 19 : 16);
}

export function WindowChart(props: WindowChartProps): ReactNode {
  const { label, stream, shape, series, format, formatTick = format, unitOf = () => 1, empty } = props;
  const [from, to, stepMs] = [
    Date.parse(stream.range.from),
    Date.parse(stream.range.to),
    stream.range.stepSeconds * 1000,
  ];
  const byStart = new Map(stream.windows.map((window) => [Date.parse(window.at), window]));
  const rows = Array.from({ length: Math.round((to - from) / stepMs) }, (_, index): Row => {
    const x = from + index * stepMs;
    return { x, window: byStart.get(x) };
  });
  const heights = stream.windows.map((window) => {
    const values = series.map(({ valueIn }) => valueIn(window) ?? 0);
    return shape === "bars" ? sumOf(values) : Math.max(...values);
  });
  const top = Math.max(0, ...heights);
  const unit = unitOf(top);
  const ticks = roundTicks(0, (top || 1) / unit).map((tick) => tick * unit);
  const tickMs = TICK_STEPS.find((step) => (to - from) / step <= MOST_TICKS) ?? DAY;
  const times = rows.map(({ x }) => x).filter((x) => x % tickMs < stepMs);

  function tip({ label: x }: { label?: string | number }): ReactNode {
    const window = byStart.get(Number(x));
    const lines = series.flatMap(({ valueIn, ...key }) => {
      const value = window && valueIn(window);
      return typeof value === "number" ? { ...key, value: format(value) } : [];
    });
    return (
      x !== undefined && (
        <Tip title={`${formatShortDate(Number(x))}, ${clockOf(Number(x), stepMs < MINUTE)} UTC`} lines={lines} />
      )
    );
  }

  const hasValues = series.some(({ valueIn }) => stream.windows.some((window) => valueIn(window) !== null));
  return (
    <div className="min-w-0">
      <h3 className="mb-1 text-xs font-medium text-muted">{label}</h3>
      <Frame label={label} height={170} legend={series} empty={!hasValues && empty}>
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
          <XAxis
            {...TIME_AXIS}
            ticks={times}
            tickFormatter={(x: number) => (tickMs >= DAY ? formatShortDate(x) : clockOf(x, tickMs < MINUTE))}
          />
          <YAxis {...VALUE_AXIS} domain={[0, ticks.at(-1) ?? 1]} ticks={ticks} tickFormatter={formatTick} />
          <Tooltip content={tip} filterNull={false} isAnimationActive={false} />
          {series.map(({ name, color, valueIn }) => {
            const shared = {
              dataKey: ({ window }: Row) => (window ? valueIn(window) : null),
              isAnimationActive: false,
            };
            // A window between two gaps has no line to be seen by.
            const dot = { r: 1.75, fill: color, strokeWidth: 0 };
            return shape === "bars" ? (
              <Bar key={name} {...shared} stackId="all" fill={color} />
            ) : (
              <Line
                key={name}
                {...shared}
                stroke={color}
                strokeWidth={1.5}
                dot={stream.windows.length < rows.length - 2 && dot}
              />
            );
          })}
        </ComposedChart>
      </Frame>
    </div>
  );
}
