import type { ReactNode } from "react";
import { Card } from "@/components/ui/card";
import { Link } from "@/components/ui/link";
import { PositionPager } from "@/components/ui/position-pager";
import { Badge } from "@/components/ui/status";
import { groupBy } from "@/lib/model/collections";
import { counted } from "@/lib/model/format";
import type { ColumnTrace } from "@/lib/model/views/lineage";
import { columnLabel, NodeRow, RowGroup } from "./node-parts";
import { centreLink, linkWith, type Place } from "./place";

const HEADINGS = { upstream: "Comes from", downstream: "Reaches" };

export function TraceList({ trace: { items, totals }, place }: { trace: ColumnTrace; place: Place }): ReactNode {
  const total = totals.upstream + totals.downstream;
  const hint =
    total > 0
      ? `Comes from ${counted(totals.upstream, "column")} and reaches ${counted(totals.downstream, "column")}`
      : "No lineage is known for this column. It comes from OpenLineage's columnLineage facet.";
  return (
    <Card title={`Tracing ${columnLabel(place.column ?? "")}`} hint={hint} flush>
      {Array.from(
        groupBy(items, ({ side }) => side),
        ([side, columns]) => (
          <RowGroup key={side} title={HEADINGS[side]}>
            {columns.map((item) => (
              <NodeRow key={`${item.key} ${item.column}`} node={item} aside={counted(item.hops, "hop")}>
                <Link
                  href={centreLink(place, item.key, item.column)}
                  className="mr-1.5 font-medium wrap-anywhere hover:underline"
                >
                  {columnLabel(item.column)}
                </Link>
                {item.indirect && <Badge>indirect</Badge>}
                <p className="text-xs text-muted wrap-anywhere">
                  {[item.name, item.owner].filter(Boolean).join(" · ")}
                </p>
              </NodeRow>
            ))}
          </RowGroup>
        ),
      )}
      <PositionPager {...place} total={total} linkTo={(cursor) => linkWith(place, { cursor })} />
      <p className="border-t px-4 py-2.5">
        <Link href={centreLink(place, place.dataset ?? "")} className="link">
          See the whole dataset's impact
        </Link>
      </p>
    </Card>
  );
}
