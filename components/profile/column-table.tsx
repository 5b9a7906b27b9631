import { Lock } from "lucide-react";
import type { ReactNode } from "react";
import { Card } from "@/components/ui/card";
import { Link } from "@/components/ui/link";
import { PositionPager } from "@/components/ui/position-pager";
import { Badge } from "@/components/ui/status";
import { Table } from "@/components/ui/table";
import { SelectFilter, TextFilter } from "@/components/ui/url-filter";
import { counted, formatRate } from "@/lib/model/format";
import {
  describeOddValues,
  formatDistinct,
  formatMiddle,
  formatRange,
  formatValue,
  leadersOf,
  whoSeesValues,
} from "@/lib/model/profile/format";
import type { Values } from "@/lib/model/profile/schema";
import type { ColumnView, ProfilePageQuery, ProfileView } from "@/lib/model/views/profiles";
import type { ProfileLinks } from "./links";
import { DriftIcon, segmentLabel } from "./wording";

const PAGE_COLUMNS = 50;
const [WIDTH, HEIGHT] = [112, 22];
const MOST_BARS = 20;

/** One path, drawn on the server: every row has one. */
function Bars({ values }: { values: Values }): ReactNode {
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

function Summary({ column }: { column: ColumnView }): ReactNode {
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

interface ColumnTableProps {
  view: ProfileView;
  owner: string | null;
  query: ProfilePageQuery;
  /** The column whose detail is open. */
  open: string | undefined;
  links: ProfileLinks;
}

export function ColumnTable({ view, owner, query, open, links }: ColumnTableProps): ReactNode {
  const { part, segments, showsValues, baseline } = view;
  const { find = "", cursor = 0 } = query;
  const isDrifted = ({ verdict }: ColumnView): number => Number(verdict?.status === "drifted");
  const matching = view.columns.filter(({ name }) => name.toLowerCase().includes(find.toLowerCase()));
  const columns = matching.length > PAGE_COLUMNS ? matching.toSorted((a, b) => isDrifted(b) - isDrifted(a)) : matching;
  const rows = `${counted(part.rows, "row")}${part.segment ? ` where ${segmentLabel(view, part.segment)}` : ""}`;
  return (
    <Card
      flush
      title="Columns"
      hint={`${counted(view.columns.length, "column")} in ${rows}. ${showsValues ? "" : whoSeesValues(owner)}`}
      actions={
        <div className="flex flex-wrap gap-2">
          {view.columns.length > PAGE_COLUMNS / 2 && <TextFilter name="find" label="Find a column" />}
          {segments && (
            <SelectFilter
              name="segment"
              label={`Every ${segments.by}`}
              options={segments.items.map(({ number, name }) => ({ value: String(number), label: name }))}
            />
          )}
        </div>
      }
    >
      <Table label="Columns">
        <thead>
          <tr>
            <th>Column</th>
            <th className="max-md:hidden">Type</th>
            <th className="numeric">Nulls</th>
            <th className="numeric">Distinct</th>
            {showsValues && <th className="w-0 max-sm:hidden">Shape</th>}
            <th className="w-1/2 max-sm:hidden">Values</th>
          </tr>
        </thead>
        <tbody>
          {columns.slice(cursor, cursor + PAGE_COLUMNS).map((column) => {
            const { name, type, nulls, values, verdict } = column;
            const inSegments = segments?.items.filter(({ drifted }) => drifted.includes(name)).length ?? 0;
            return (
              <tr key={name} className={name === open ? "bg-accent-soft" : undefined}>
                <td>
                  <div className="flex items-center gap-2" title={verdict?.because}>
                    {baseline && <DriftIcon status={verdict?.status ?? "unjudged"} />}
                    <Link
                      href={links.column(name)}
                      className="max-w-36 truncate font-medium hover:underline xl:max-w-56"
                    >
                      {name}
                    </Link>
                    {inSegments > 0 && !part.segment && verdict?.status !== "drifted" && (
                      <Badge tone="warn">Drifted in {counted(inSegments, "segment")}</Badge>
                    )}
                  </div>
                </td>
                <td className="whitespace-nowrap text-muted max-md:hidden">{type}</td>
                <td className="numeric">{formatRate(part.rows === 0 ? null : nulls / part.rows)}</td>
                <td className="numeric">{formatDistinct(column)}</td>
                {showsValues && <td className="py-0! max-sm:hidden">{values && <Bars values={values} />}</td>}
                <td className="max-w-0 truncate tabular-nums max-sm:hidden">
                  <Summary column={column} />
                  <span className="block text-xs text-warn">{describeOddValues(column)}</span>
                </td>
              </tr>
            );
          })}
        </tbody>
      </Table>
      {columns.length === 0 && <p className="border-t px-4 py-3 text-muted">No column matches.</p>}
      <PositionPager
        cursor={cursor}
        limit={PAGE_COLUMNS}
        total={columns.length}
        linkTo={(next) => links.here({ cursor: next })}
      />
    </Card>
  );
}
