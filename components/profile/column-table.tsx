import type { ReactNode } from "react";
import { Card } from "@/components/ui/card";
import { CHOSEN_ROW, DataTable } from "@/components/ui/data-table";
import { NameLink } from "@/components/ui/link";
import { PositionPager } from "@/components/ui/position-pager";
import { Badge } from "@/components/ui/status";
import { SelectFilter, TextFilter } from "@/components/ui/url-filter";
import { counted, formatRate } from "@/lib/model/format";
import { describeOddValues, formatDistinct, whoSeesValues } from "@/lib/model/profile/format";
import type { ColumnView, ProfilePageQuery, ProfileView } from "@/lib/model/views/profiles";
import { Bars, Summary } from "./column-values";
import type { ProfileLinks } from "./links";
import { DriftIcon, segmentLabel } from "./wording";

const PAGE_COLUMNS = 50;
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

  function named({ name, verdict }: ColumnView): ReactNode {
    const inSegments = segments?.items.filter(({ drifted }) => drifted.includes(name)).length ?? 0;
    return (
      <div className="flex items-center gap-2" title={verdict?.because}>
        {baseline && <DriftIcon status={verdict?.status ?? "unjudged"} />}
        <NameLink href={links.column(name)} className="max-w-36 truncate @5xl:max-w-56">
          {name}
        </NameLink>
        {inSegments > 0 && !part.segment && verdict?.status !== "drifted" && (
          <Badge tone="warn">Drifted in {counted(inSegments, "segment")}</Badge>
        )}
      </div>
    );
  }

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
      <DataTable<ColumnView>
        label="Columns"
        rows={columns.slice(cursor, cursor + PAGE_COLUMNS)}
        keyOf={({ name }) => name}
        rowClass={({ name }) => name === open && CHOSEN_ROW}
        empty="No column matches."
        columns={[
          { heading: "Column", cell: named },
          { heading: "Type", from: "4xl", className: "whitespace-nowrap text-muted", cell: ({ type }) => type },
          {
            heading: "Nulls",
            numeric: true,
            cell: ({ nulls }) => formatRate(part.rows === 0 ? null : nulls / part.rows),
          },
          { heading: "Distinct", numeric: true, cell: formatDistinct },
          showsValues && {
            heading: "Shape",
            from: "2xl",
            className: "w-0 py-0",
            cell: ({ values }) => values && <Bars values={values} />,
          },
          {
            heading: "Values",
            from: "md",
            className: "w-1/2 max-w-0 truncate tabular-nums",
            cell: (column) => (
              <>
                <Summary column={column} />
                <span className="block text-xs text-warn">{describeOddValues(column)}</span>
              </>
            ),
          },
        ]}
      />
      <PositionPager
        cursor={cursor}
        limit={PAGE_COLUMNS}
        total={columns.length}
        linkTo={(next) => links.here({ cursor: next })}
      />
    </Card>
  );
}
