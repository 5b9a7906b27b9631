import { Network, SearchX } from "lucide-react";
import type { ReactNode } from "react";
import { ImportLink } from "@/components/import/import-link";
import { buttonClass } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { DataTable, NOTHING } from "@/components/ui/data-table";
import { EmptyState } from "@/components/ui/empty-state";
import { Link } from "@/components/ui/link";
import { PageHeader } from "@/components/ui/page-header";
import { PositionPager } from "@/components/ui/position-pager";
import { TextFilter } from "@/components/ui/url-filter";
import { formatCount, formatDate } from "@/lib/model/format";
import { describeReach } from "@/lib/model/impact-words";
import { LAPSE_DAYS } from "@/lib/model/lineage";
import { lineageLink, withQuery } from "@/lib/model/links";
import type { Starts, StartsQuery } from "@/lib/model/views/lineage";
import { LapsedNotice } from "./lapsed-notice";
import { NodeIcon, NodeLink } from "./node-parts";

function NoLineage({ lapsedAt, lapsedLink }: { lapsedAt: string | null; lapsedLink: string }): ReactNode {
  if (lapsedAt) {
    const show = (
      <Link href={lapsedLink} className={buttonClass("primary")}>
        Show lapsed lineage
      </Link>
    );
    return (
      <EmptyState icon={Network} title="All lineage has lapsed" actions={show}>
        It was last seen on {formatDate(lapsedAt)}, and observed edges lapse after {LAPSE_DAYS} days.
      </EmptyState>
    );
  }
  return (
    <EmptyState
      icon={Network}
      title="No lineage yet"
      command="sluice import target/manifest.json"
      actions={<ImportLink />}
    >
      It comes from a dbt manifest, a Lakeflow event log, OpenLineage events, or a run record's inputs and consumers.
    </EmptyState>
  );
}

export function StartsView({ starts, query }: { starts: Starts; query: StartsQuery }): ReactNode {
  const { items, total, linked, lapsedAt } = starts;
  const { q, lapsed, environment } = query;
  const toggleLink = withQuery("/lineage", { environment, q, lapsed: !lapsed });
  if (linked.datasets === 0) {
    return (
      <>
        <PageHeader title="Lineage" lead="Where each dataset comes from, and who is affected when it goes wrong." />
        <Card>
          <NoLineage lapsedAt={lapsedAt} lapsedLink={toggleLink} />
        </Card>
      </>
    );
  }
  const trouble = linked.unhealthy > 0 ? `${formatCount(linked.unhealthy)} unhealthy` : "none unhealthy";
  return (
    <>
      <PageHeader
        title="Lineage"
        lead={`${describeReach(linked)} are linked, ${trouble}. Choose one to see who it affects.`}
        actions={<TextFilter name="q" label="Filter by name or owner" />}
      />
      <LapsedNotice lapsedAt={lapsedAt} isShown={lapsed} toggleLink={toggleLink} />
      <Card flush>
        {total === 0 ? (
          <EmptyState icon={SearchX} title="Nothing with lineage matches">
            Try fewer or shorter words.
          </EmptyState>
        ) : (
          <DataTable
            label="Starting points"
            rows={items}
            keyOf={({ key }) => key}
            columns={[
              {
                heading: "Unhealthy first, then by impact",
                cell: (start) => (
                  <div className="flex gap-2 [&>svg]:mt-0.5">
                    <NodeIcon node={start} />
                    <div>
                      <NodeLink node={start} href={lineageLink(start.key, { environment, lapsed })} />
                      {start.health === "unhealthy" && (
                        <p className="text-xs text-muted wrap-anywhere">{start.because}</p>
                      )}
                    </div>
                  </div>
                ),
              },
              {
                heading: "Owner",
                from: "2xl",
                className: "max-w-48 truncate text-muted",
                cell: ({ owner }) => owner ?? NOTHING,
              },
              { heading: "Inputs", numeric: true, from: "2xl", cell: ({ inputs }) => formatCount(inputs) },
              {
                heading: "Datasets downstream",
                numeric: true,
                from: "md",
                cell: ({ downstream }) => formatCount(downstream.datasets),
              },
              { heading: "Consumers", numeric: true, cell: ({ downstream }) => formatCount(downstream.consumers) },
            ]}
          />
        )}
        <PositionPager
          {...query}
          total={total}
          linkTo={(cursor) => withQuery("/lineage", { environment, q, lapsed, cursor })}
        />
      </Card>
    </>
  );
}
