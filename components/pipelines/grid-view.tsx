import { ChevronLeft, ChevronRight, SearchX } from "lucide-react";
import type { ReactNode } from "react";
import { Ago } from "@/components/ui/ago";
import { buttonClass } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { PageHeader } from "@/components/ui/page-header";
import { PositionPager } from "@/components/ui/position-pager";
import { TextFilter } from "@/components/ui/url-filter";
import { counted, formatCount, formatDate, formatTime } from "@/lib/model/format";
import { pipelineLink, withQuery } from "@/lib/model/links";
import type { GridQuery, PipelineGrid, UpdateView } from "@/lib/model/views/pipelines";
import { FlowGrid } from "./flow-grid";
import { UpdateBadge } from "./states";

function Failures({ updates }: { updates: UpdateView[] }): ReactNode {
  if (updates.length === 0) return null;
  return (
    <Card title="Why earlier updates failed" flush>
      <dl>
        {updates.map(({ id, at, message }) => (
          <div key={id} className="flex gap-x-4 border-t px-4 py-2 max-sm:flex-col">
            <dt title={id} className="w-44 shrink-0 text-muted tabular-nums">
              {formatTime(at)}
            </dt>
            <dd className="wrap-anywhere">{message}</dd>
          </div>
        ))}
      </dl>
    </Card>
  );
}

export function GridView({ grid, query }: { grid: PipelineGrid; query: GridQuery }): ReactNode {
  const { name, items, total, updates, newer, older } = grid;
  const { environment, q } = query;
  const linkTo = (skip: number, cursor?: number): string =>
    pipelineLink(name, { environment, q, skip: skip > 0 && skip, cursor });
  const latest = newer === 0 ? updates.at(-1) : undefined;
  const failed = updates.filter(({ state }) => state === "failed");
  const explained = failed.filter(({ message }) => message).reverse();
  const span =
    newer === 0
      ? `the last ${counted(updates.length, "update")}`
      : `the ${counted(updates.length, "update")} up to ${formatDate(updates.at(-1)?.at ?? 0)}`;
  return (
    <>
      <PageHeader
        back={{ href: withQuery("/pipelines", { environment }), label: "Pipelines" }}
        title={name}
        badges={latest && <UpdateBadge state={latest.state} />}
        lead={
          <>
            {latest && (
              <>
                Last updated <Ago time={latest.at} />.{" "}
              </>
            )}
            {updates.length > (latest ? 1 : 0) &&
              `${failed.length > 0 ? formatCount(failed.length) : "None"} of ${span} failed.`}
          </>
        }
        actions={
          <>
            <TextFilter name="q" label="Filter flows" />
            {older > 0 && (
              <Link href={linkTo(newer + updates.length)} className={buttonClass()}>
                <ChevronLeft />
                Older
              </Link>
            )}
            {newer > 0 && (
              <Link href={linkTo(newer - query.updates)} className={buttonClass()}>
                Newer
                <ChevronRight />
              </Link>
            )}
          </>
        }
      />
      {latest && explained.includes(latest) && <Notice tone="bad">{latest.message}</Notice>}
      <Card flush>
        {updates.length > 0 && (
          <FlowGrid key={newer} updates={updates} rows={items} marked={query.update} environment={environment} />
        )}
        {total === 0 && (
          <EmptyState icon={SearchX} title={q ? "No flow matches" : "No flow ran in these updates"}>
            {q && "Try fewer or shorter words."}
          </EmptyState>
        )}
        <PositionPager {...query} total={total} linkTo={(cursor) => linkTo(newer, cursor)} />
      </Card>
      <Failures updates={explained.filter((update) => update !== latest)} />
    </>
  );
}
