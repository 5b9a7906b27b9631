import { Lock } from "lucide-react";
import type { ReactNode } from "react";
import { Card } from "@/components/ui/card";
import { Link } from "@/components/ui/link";
import { formatCount, formatRate } from "@/lib/model/format";
import { formatDistinct, formatValue } from "@/lib/model/profile/format";
import type { ColumnProfile } from "@/lib/model/profile/schema";
import type { ColumnPoint, ColumnView, ProfileView } from "@/lib/model/views/profiles";
import { binsOf } from "./bins";
import { ColumnHistory } from "./column-history";
import { HistogramChart } from "./histogram-chart";
import { DETAIL_ID, type ProfileLinks } from "./links";
import { ShareList } from "./share-list";
import { DriftIcon, segmentLabel } from "./wording";

interface ColumnDetailProps {
  view: ProfileView;
  column: ColumnView;
  history: ColumnPoint[];
  links: ProfileLinks;
}

const PERCENTILES = {
  "5th percentile": 5,
  "25th percentile": 25,
  Median: 50,
  "75th percentile": 75,
  "95th percentile": 95,
};

function figuresOf(column: ColumnProfile, rows: number): Record<string, string | false | undefined> {
  const { nulls, misfits, nonFinite, values } = column;
  const count = (some: number): string => (some === 0 ? "0" : `${formatCount(some)} (${formatRate(some / rows)})`);
  const value = (text: string | undefined, mark = ""): string | undefined => text && mark + formatValue(column, text);
  const percentiles = Object.entries(PERCENTILES).map(([name, percent]) => [
    name,
    value(values?.percentiles?.[percent], values?.sampled ? "≈" : ""),
  ]);
  return {
    Rows: formatCount(rows),
    Nulls: count(nulls),
    "Do not fit the type": misfits > 0 && count(misfits),
    "NaN or infinite": nonFinite > 0 && count(nonFinite),
    Distinct: formatDistinct(column),
    Least: value(values?.min),
    ...Object.fromEntries(percentiles),
    Greatest: value(values?.max),
    Mean: value(values?.mean),
    Length: values?.maxLength !== undefined && [...new Set([values.minLength, values.maxLength])].join(" to "),
  };
}

function Figures({ column, view: { part } }: Pick<ColumnDetailProps, "column" | "view">): ReactNode {
  const now = figuresOf(column, part.rows);
  const before = column.before && figuresOf(column.before, part.rowsBefore ?? 0);
  return (
    <table
      aria-label="Figures"
      className="w-full self-start [&_td]:pl-3 [&_td]:text-right [&_td]:tabular-nums [&_td]:wrap-anywhere"
    >
      <thead className="text-xs text-muted [&_th]:pb-1 [&_th]:font-medium">
        <tr>
          <th className="text-left">Figure</th>
          {before && <th className="numeric">Baseline</th>}
          <th className="numeric">{before ? "Now" : "Value"}</th>
        </tr>
      </thead>
      <tbody>
        {Object.keys(now)
          .filter((name) => now[name] || before?.[name])
          .map((name) => (
            <tr key={name} className="border-t">
              <th scope="row" className="py-0.5 text-left font-normal whitespace-nowrap text-muted">
                {name}
              </th>
              {before && <td className="text-muted">{before[name] || "–"}</td>}
              <td>{now[name] || "–"}</td>
            </tr>
          ))}
      </tbody>
    </table>
  );
}

function whyNoValues({ masked, distinct }: ColumnView, { showsValues }: ProfileView): string {
  if (distinct === 0) return "It has no values.";
  if (masked) return "This column is masked, so its profile has counts only.";
  if (!showsValues) return "Its values are for stewards of the owning team, and admins.";
  return "This profile has only its counts. Values are sent for a column that the contract lists without pii.";
}

function Shape({ column, view }: Pick<ColumnDetailProps, "column" | "view">): ReactNode {
  const { values, kind, name } = column;
  if (!values) {
    return (
      <p className="flex items-center justify-center gap-2 rounded-md border border-dashed p-4 text-muted">
        {column.distinct > 0 && <Lock className="size-4 shrink-0" />}
        {whyNoValues(column, view)}
      </p>
    );
  }
  const before = column.before?.kind === kind ? column.before.values : undefined;
  // Times advance, so two profiles would not overlap.
  const bins = binsOf(column, kind === "time" ? undefined : before);
  const hasLeaders = bins.length === 0 || (values.top[0]?.count ?? 0) >= values.basis / 20;
  const top = hasLeaders && <ShareList column={column} list="top" now={values} before={before} />;
  return (
    <div className="grid min-w-0 content-start gap-4">
      {bins.length > 0 && <HistogramChart label={`The distribution of ${name}`} bins={bins} />}
      {bins.length === 0
        ? top
        : top && (
            <details>
              <summary className="text-xs text-muted">Top values</summary>
              {top}
            </details>
          )}
      <ShareList column={column} list="patterns" now={values} before={before} />
      {values.sampled && (
        <p className="text-xs text-muted">
          Percentiles and shares are from a sample of {formatCount(values.basis)} values.
        </p>
      )}
    </div>
  );
}

export function ColumnDetail({ view, column, history, links }: ColumnDetailProps): ReactNode {
  const { name, type, verdict } = column;
  const { segment } = view.part;
  return (
    <div id={DETAIL_ID} className="min-w-0 scroll-mt-4">
      <Card
        flush
        title={name}
        hint={`${type}${segment ? `, where ${segmentLabel(view, segment)}` : ""}`}
        actions={
          segment && (
            <Link href={links.column(name, null)} className="link">
              Show all rows
            </Link>
          )
        }
      >
        {verdict && (
          <p className="flex gap-2 px-4 pb-3 wrap-anywhere">
            <DriftIcon status={verdict.status} className="mt-0.5" />
            {verdict.because}
          </p>
        )}
        <div className="grid gap-x-8 gap-y-4 px-4 pb-4 lg:grid-cols-[minmax(0,3fr)_minmax(0,2fr)]">
          <Shape column={column} view={view} />
          <Figures column={column} view={view} />
        </div>
        {!segment && <ColumnHistory column={column} history={history} links={links} />}
      </Card>
    </div>
  );
}
