import { Inbox } from "lucide-react";
import type { ReactNode } from "react";
import { RangePicker } from "@/components/charts/range-picker";
import { BacklogCharts } from "@/components/ledger/backlog-charts";
import { Card } from "@/components/ui/card";
import type { Column } from "@/components/ui/data-table";
import { EmptyState } from "@/components/ui/empty-state";
import { PageHeader } from "@/components/ui/page-header";
import { PositionPager } from "@/components/ui/position-pager";
import { TextFilter } from "@/components/ui/url-filter";
import { counted, formatAgo } from "@/lib/model/format";
import { type Query, withQuery } from "@/lib/model/links";
import { DEFAULT_RANGE } from "@/lib/model/ranges";
import type { QueueSummary, Queues, QueuesQuery } from "@/lib/model/views/quarantine";
import type { BacklogView } from "@/lib/model/views/quarantine-ledger";
import { QueueTable } from "./queue-table";

function describe({ pending, queues, oldestPendingAt }: Queues["totals"], search: string | undefined): string {
  if (oldestPendingAt === null) return "Rows that broke an expectation, and were kept out of their table.";
  const where = counted(queues, search ? "matching queue" : "queue");
  return `${counted(pending, "row waits", "rows wait")} in ${where}. The oldest arrived ${formatAgo(oldestPendingAt, Date.now())}.`;
}

interface QueueListProps {
  queues: Queues;
  backlog: BacklogView;
  query: QueuesQuery;
}

export function QueueList({ queues: { items, totals }, backlog, query }: QueueListProps): ReactNode {
  const { environment, search, sort, limit } = query;
  const linkTo = (changes: Query): string =>
    withQuery("/quarantine", { environment, search, sort: sort !== "size" && sort, ...changes });
  const sortBy = (by: QueuesQuery["sort"]): Column<QueueSummary>["sort"] => ({
    href: linkTo({ sort: by !== "size" && by }),
    order: by === sort && (by === "name" ? "asc" : "desc"),
  });
  return (
    <>
      <PageHeader
        title="Quarantine"
        lead={describe(totals, search)}
        actions={(search || totals.queues > 0) && <TextFilter name="search" label="Filter by dataset or owner" />}
      />
      <Card flush>
        {totals.queues > 0 ? (
          <QueueTable queues={items} environment={environment} sortBy={sortBy} />
        ) : search ? (
          <EmptyState icon={Inbox} title="No queue matches" />
        ) : (
          <EmptyState
            icon={Inbox}
            title="No rows are waiting"
            command="expectations: [{ name: has_email, column: email, required: true, action: quarantine }]"
          >
            Give a contract's rule this action to keep the rows that break it. Your own pipeline can also send them in
            its run record.
          </EmptyState>
        )}
        <PositionPager
          cursor={query.cursor}
          limit={limit}
          total={totals.queues}
          linkTo={(cursor) => linkTo({ cursor })}
        />
      </Card>
      <p className="text-xs text-muted">
        These are the rows that Sluice holds. Rows that a pipeline only counts, and keeps itself, are in its dataset's
        drop rate and ledgers.
      </p>
      {(backlog.range.preset !== DEFAULT_RANGE ||
        backlog.days.some((day) => day.backlog > 0 || day.medianHours !== null)) && (
        <>
          <div className="mt-2 flex flex-wrap items-center justify-between gap-2">
            <h2 className="font-semibold">All queues over time</h2>
            <RangePicker range={backlog.range} />
          </div>
          <BacklogCharts backlog={backlog} />
        </>
      )}
    </>
  );
}
