import { Lock } from "lucide-react";
import type { ReactNode } from "react";
import { formatRate } from "@/lib/model/format";
import { formatMiddle, formatRange, formatValue, leadersOf } from "@/lib/model/profile/format";
import type { Values } from "@/lib/model/profile/schema";
import type { ColumnView } from "@/lib/model/views/profiles";

const [WIDTH, HEIGHT] = [112, 22];
const MOST_BARS = 20;

/** One path, drawn on the server: every row has one. */
export function Bars({ values }: { values: Values }): ReactNode {
  const counts =
    values.histogram?.counts ??
    leadersOf(values)
      .tallies.slice(0, MOST_BARS)
      .map(({ count }) => count);
  const [most, step] = [Math.max(...counts), WIDTH / Math.max(counts.length, 8)];
  const bars = counts.map((count, index) => {
    const height = count === 0 ? 0 : Math.max(1, Math.round((count / most) * HEIGHT));
    return `M${(index * step).toFixed(1)} ${HEIGHT}v-${height}h${(step - 1).toFixed(1)}v${height}z`;
  });
  return (
    <svg aria-hidden width={WIDTH} height={HEIGHT} className="fill-accent/70">
      <path d={bars.join("")} />
    </svg>
  );
}

export function Summary({ column }: { column: ColumnView }): ReactNode {
  const { values, masked } = column;
  if (!values) {
    return (
      masked && (
        <span className="inline-flex items-center gap-1.5 text-muted">
          <Lock className="size-3.5" />
          Masked
        </span>
      )
    );
  }
  if (values.histogram) {
    return (
      <>
        {formatRange(column, values)} <span className="ml-2 text-muted">{formatMiddle(column, values)}</span>
      </>
    );
  }
  const { isPatterns, tallies } = leadersOf(values);
  return (
    <>
      {isPatterns && <span className="text-muted">like </span>}
      {tallies.slice(0, 4).map(({ value, count }) => (
        <span key={value} className="mr-3">
          {formatValue(column, value)} <span className="text-muted">{formatRate(count / values.basis)}</span>
        </span>
      ))}
    </>
  );
}
