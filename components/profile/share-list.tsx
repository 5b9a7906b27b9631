import type { ReactNode } from "react";
import { Badge } from "@/components/ui/status";
import { formatRate } from "@/lib/model/format";
import { formatValue } from "@/lib/model/profile/format";
import { type ColumnProfile, isComplete, type Values } from "@/lib/model/profile/schema";
import { SIDES } from "./sides";

interface ShareListProps {
  column: ColumnProfile;
  list: "top" | "patterns";
  now: Values;
  before: Values | undefined;
}

const SHOWN = 12;

/** Null where the list leaves the value out, and so cannot say. */
function shareOf(values: Values | undefined, list: ShareListProps["list"], value: string): number | null {
  const tallies = values?.[list];
  if (!values || !tallies) return null;
  const count = tallies.find((tally) => tally.value === value)?.count ?? (isComplete(tallies, values) ? 0 : null);
  return count === null ? null : count / values.basis;
}

/** A column's most frequent values or patterns, and those that changed most. */
export function ShareList({ column, list, now, before }: ShareListProps): ReactNode {
  const names = new Set([...(now[list] ?? []), ...(before?.[list] ?? [])].map(({ value }) => value));
  const all = Array.from(names, (value) => ({
    value,
    now: shareOf(now, list, value),
    before: shareOf(before, list, value),
  }));
  const weightOf = (row: (typeof all)[number]): number =>
    Math.max(row.now ?? 0, row.before ?? 0) * (row.now === 0 || row.before === 0 ? 100 : 1);
  const kept = new Set(all.toSorted((a, b) => weightOf(b) - weightOf(a)).slice(0, SHOWN));
  const rows = all.filter((row) => kept.has(row));
  if (rows.length === 0) return null;
  const most = Math.max(...rows.flatMap((row) => [row.now ?? 0, row.before ?? 0]));
  const sides = SIDES.filter(({ side }) => before || side === "now");
  const title = list === "top" ? "Top values" : "Patterns";
  return (
    <table aria-label={title} className="w-full table-fixed [&_td]:py-1">
      <thead className="text-xs text-muted [&_th]:pb-1 [&_th]:font-medium">
        <tr>
          <th className="w-2/5 text-left whitespace-nowrap sm:w-1/3">
            {title}
            {all.length > SHOWN && `, ${SHOWN} of ${all.length}`}
          </th>
          <td />
          {sides.map(({ side }) => (
            <th key={side} className="numeric w-16">
              {before ? (side === "now" ? "Now" : "Baseline") : "Share"}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((row) => (
          <tr key={row.value} className="border-t">
            <td className="pr-3">
              <div className="flex items-center gap-2">
                <span title={row.value} className="truncate font-mono text-xs">
                  {formatValue(column, row.value)}
                </span>
                {row.before === 0 && <Badge>New</Badge>}
                {row.now === 0 && <Badge>Gone</Badge>}
              </div>
            </td>
            <td>
              <div className="grid gap-px">
                {sides.map(({ side, color }) => (
                  <div
                    key={side}
                    className="h-1.5 rounded-xs"
                    style={{ width: `${((row[side] ?? 0) / most) * 100}%`, background: color }}
                  />
                ))}
              </div>
            </td>
            {sides.map(({ side }) => (
              <td key={side} className={side === "now" ? "numeric" : "numeric text-muted"}>
                {formatRate(row[side])}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
