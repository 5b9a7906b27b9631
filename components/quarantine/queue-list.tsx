import { Inbox } from "lucide-react";
import type { ReactNode } from "react";
import { RangePicker } from "@/components/charts/range-picker";
import { BacklogCharts } from "@/components/ledger/backlog-charts";
import { Card } from "@/components/ui/card";
import { DatasetName } from "@/components/ui/dataset-name";
import { EmptyState } from "@/components/ui/empty-state";
import { Link } from "@/components/ui/link";
import { PageHeader } from "@/components/ui/page-header";
import { PositionPager } from "@/components/ui/position-pager";
import { SortHeader } from "@/components/ui/sort-header";
import { Table } from "@/components/ui/table";
import { TextFilter } from "@/components/ui/url-filter";
import { counted, formatAgo, formatCount, formatDuration } from "@/lib/model/format";
import { type Query, quarantineLink, withQuery } from "@/lib/model/links";
import { DEFAULT_RANGE } from "@/lib/model/ranges";
import type { QueueSummary, Queues, QueuesQuery } from "@/lib/model/views/quarantine";
import type { BacklogView } from "@/lib/model/views/quarantine-ledger";
import { AGEING_ROWS } from "./calls";

const REASONS_SHOWN = 3;

function QueueRow({ queue, environment }: { queue: QueueSummary; environment: string | undefined }): ReactNode {
  const { dataset, owner, pending, oldestPendingAt, reasons, ageing, releasing } = queue;
  const linkTo = (reason?: string): string => quarantineLink(dataset, { environment, reason });
  return (
    <tr>
      <td>
        <DatasetName name={dataset} href={linkTo()} />
      </td>
      <td className="max-w-48 truncate text-muted max-lg:hidden">{owner ?? "No owner"}</td>
      <td className="max-md:hidden">
        <div className="flex flex-wrap items-center gap-1 text-xs">
          {reasons.slice(0, REASONS_SHOWN).map(({ name, pending }) => (
            <Link
              key={name}
              href={linkTo(name)}
              className="flex gap-1.5 rounded bg-sunken px-1.5 py-0.5 hover:underline"
            >
              <span className="max-w-48 truncate">{name}</span>{" "}
              <span className="text-muted tabular-nums">{formatCount(pending)}</span>
            </Link>
          ))}
          {reasons.length > REASONS_SHOWN && (
            <span className="text-muted">and {formatCount(reasons.length - REASONS_SHOWN)} more</span>
          )}
        </div>
      </td>
      <td className="numeric">
        <Link href={linkTo()} className="link font-medium">
          {formatCount(pending)}
        </Link>
        {releasing > 0 && <span className="block text-xs text-muted">{formatCount(releasing)} releasing</span>}
      </td>
      <td className="numeric max-sm:hidden">
        {ageing > 0 && (
          <Link
            href={quarantineLink(dataset, { environment, ...AGEING_ROWS })}
            className="font-medium text-warn hover:underline"
          >
            {formatCount(ageing)}
          </Link>
        )}
      </td>
      <td className="numeric text-muted">
        {oldestPendingAt && formatDuration(Date.now() - Date.parse(oldestPendingAt))}
      </td>
    </tr>
  );
}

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
  const heading = (label: string, by: QueuesQuery["sort"], className?: string): ReactNode => (
    <SortHeader
      className={className}
      href={linkTo({ sort: by !== "size" && by })}
      order={by === sort && (by === "name" ? "asc" : "desc")}
    >
      {label}
    </SortHeader>
  );
  return (
    <>
      <PageHeader
        title="Quarantine"
        lead={describe(totals, search)}
        actions={(search || totals.queues > 0) && <TextFilter name="search" label="Filter by dataset or owner" />}
      />
      <Card flush>
        {totals.queues > 0 ? (
          <Table label="Queues">
            <thead>
              <tr>
                {heading("Dataset", "name")}
                <th className="max-lg:hidden">Owner</th>
                <th className="max-md:hidden">Reasons</th>
                {heading("Pending", "size", "numeric")}
                <th className="numeric max-sm:hidden">Ageing</th>
                {heading("Oldest", "age", "numeric")}
              </tr>
            </thead>
            <tbody>
              {items.map((queue) => (
                <QueueRow key={queue.dataset} queue={queue} environment={environment} />
              ))}
            </tbody>
          </Table>
        ) : search ? (
          <EmptyState icon={Inbox} title="No queue matches" />
        ) : (
          <EmptyState
            icon={Inbox}
            title="No rows are waiting"
            command={`"quarantine": [{ "reasons": ["has_email"], "origin": "orders.csv:17", "values": { "email": "none" } }]`}
          >
            To keep the rows that a load rejects, send them in its run record.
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
