import type { ReactNode } from "react";
import { formatCount, formatRate } from "@/lib/model/format";
import { formatValue } from "@/lib/model/profile/format";
import type { ColumnPoint, ColumnView } from "@/lib/model/views/profiles";
import type { ProfileLinks } from "./links";
import { TrendChart, type TrendPoint } from "./trend-chart";

interface ColumnHistoryProps {
  column: ColumnView;
  /** Newest first. */
  history: ColumnPoint[];
  links: ProfileLinks;
}

export function ColumnHistory({ column, history, links }: ColumnHistoryProps): ReactNode {
  if (history.length < 2) return null;
  const pointsOf = (read: (point: ColumnPoint) => Omit<TrendPoint, "x" | "href">): TrendPoint[] =>
    history
      .toReversed()
      .map((point) => ({ x: Date.parse(point.at), href: links.profile(point.profile), ...read(point) }));
  const nulls = pointsOf(({ nulls, rows }) => {
    const value = rows === 0 ? null : nulls / rows;
    return { value, shown: formatRate(value), detail: `${formatCount(nulls)} of ${formatCount(rows)} rows` };
  });
  const medians = pointsOf(({ quartiles }) => {
    if (!quartiles) return { value: null, shown: "–" };
    const [low = 0, value = 0, high = 0] = quartiles.map(Number);
    const [from, shown = "", to] = quartiles.map((each) => formatValue(column, each));
    return { value, shown, band: [low, high], detail: `The middle half: ${from} to ${to}` };
  });
  return (
    <div className="grid gap-x-6 gap-y-3 border-t p-4 md:auto-cols-fr md:grid-flow-col">
      {medians.some(({ band }) => band) && <TrendChart label="Median" points={medians} />}
      <TrendChart label="Null rate" points={nulls} isRate />
      <TrendChart
        label="Distinct values"
        points={pointsOf(({ distinct }) => ({ value: distinct, shown: formatCount(distinct) }))}
      />
    </div>
  );
}
