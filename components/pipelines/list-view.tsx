import { SearchX, Workflow } from "lucide-react";
import type { ReactNode } from "react";
import { ImportLink } from "@/components/import/import-link";
import { Ago } from "@/components/ui/ago";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { Link } from "@/components/ui/link";
import { PageHeader } from "@/components/ui/page-header";
import { PositionPager } from "@/components/ui/position-pager";
import { Table } from "@/components/ui/table";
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
          <EmptyState icon={Workflow} title="No pipelines yet" command="sluice import target" actions={<ImportLink />}>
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
          <Table label="Pipelines">
            <thead>
              <tr>
                <th className="w-full">Pipeline</th>
                <th>Latest update</th>
                <th className="max-sm:hidden">When</th>
                <th className="text-right">Recent</th>
              </tr>
            </thead>
            <tbody>
              {items.map(({ name, latest, recent }) => (
                <tr key={name}>
                  <td className="wrap-anywhere">
                    <Link href={pipelineLink(name, { environment })} className="font-medium hover:underline">
                      {name}
                    </Link>
                    {latest.state === "failed" && latest.message && (
                      <p className="line-clamp-2 text-xs text-muted">{latest.message}</p>
                    )}
                  </td>
                  <td>
                    <UpdateBadge state={latest.state} />
                  </td>
                  <td className="text-muted max-sm:hidden">
                    <Ago time={latest.at} />
                  </td>
                  <td>
                    <UpdateStrip updates={recent.map(({ at, state }) => ({ at, state }))} />
                  </td>
                </tr>
              ))}
            </tbody>
          </Table>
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
