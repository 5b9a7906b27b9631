import { SearchX, Workflow } from "lucide-react";
import type { ReactNode } from "react";
import { ImportLink } from "@/components/import/import-link";
import { Ago } from "@/components/ui/ago";
import { Card } from "@/components/ui/card";
import { DataTable } from "@/components/ui/data-table";
import { EmptyState } from "@/components/ui/empty-state";
import { NameLink } from "@/components/ui/link";
import { PageHeader } from "@/components/ui/page-header";
import { PositionPager } from "@/components/ui/position-pager";
import { SelectFilter, TextFilter } from "@/components/ui/url-filter";
import { counted, formatCount } from "@/lib/model/format";
import { pipelineLink, withQuery } from "@/lib/model/links";
import type { PipelineList, PipelinesQuery } from "@/lib/model/views/pipelines";
import { UPDATE_LOOKS, UpdateBadge } from "./states";
import { UpdateStrip } from "./update-strip";

const STATE_OPTIONS = Object.entries(UPDATE_LOOKS).map(([value, { label }]) => ({ value, label }));

export function ListView({
  list: { items, total, all, failed },
  query,
}: {
  list: PipelineList;
  query: PipelinesQuery;
}): ReactNode {
  const { environment, q, state } = query;
  if (all === 0) {
    return (
      <>
        <PageHeader title="Pipelines" lead="How each flow fared in each update." />
        <Card>
          <EmptyState icon={Workflow} title="No pipelines yet" command="sluice import target/" actions={<ImportLink />}>
            They come from dbt results, a Lakeflow event log, OpenLineage events, or run records that name a pipeline.
          </EmptyState>
        </Card>
      </>
    );
  }
  return (
    <>
      <PageHeader
        title="Pipelines"
        lead={`The latest update failed in ${failed > 0 ? formatCount(failed) : "none"} of ${counted(all, "pipeline")}.`}
        actions={
          <>
            <TextFilter name="q" label="Filter by name" />
            <SelectFilter name="state" label="Any state" options={STATE_OPTIONS} />
          </>
        }
      />
      <Card flush>
        {total === 0 ? (
          <EmptyState icon={SearchX} title="No pipeline matches">
            Try fewer words, or another state.
          </EmptyState>
        ) : (
          <DataTable
            label="Pipelines"
            rows={items}
            keyOf={({ name }) => name}
            columns={[
              {
                heading: "Pipeline",
                className: "w-full wrap-anywhere",
                cell: ({ name, latest }) => (
                  <>
                    <NameLink href={pipelineLink(name, { environment })}>{name}</NameLink>
                    {latest.state === "failed" && latest.message && (
                      <p className="line-clamp-2 text-xs text-muted">{latest.message}</p>
                    )}
                  </>
                ),
              },
              { heading: "Latest update", cell: ({ latest }) => <UpdateBadge state={latest.state} /> },
              { heading: "When", from: "md", className: "text-muted", cell: ({ latest }) => <Ago time={latest.at} /> },
              {
                heading: "Recent",
                numeric: true,
                cell: ({ recent }) => <UpdateStrip updates={recent.map(({ at, state }) => ({ at, state }))} />,
              },
            ]}
          />
        )}
        <PositionPager
          {...query}
          total={total}
          linkTo={(cursor) => withQuery("/pipelines", { environment, q, state, cursor })}
        />
      </Card>
    </>
  );
}
