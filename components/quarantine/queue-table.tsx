import type { ReactNode } from "react";
import { type Column, DataTable } from "@/components/ui/data-table";
import { DatasetName } from "@/components/ui/dataset-name";
import { Link } from "@/components/ui/link";
import { formatCount, formatDuration } from "@/lib/model/format";
import { quarantineLink } from "@/lib/model/links";
import type { QueueSummary, QueuesQuery } from "@/lib/model/views/quarantine";
import { AGEING_ROWS } from "./calls";

const REASONS_SHOWN = 3;

function ReasonChips({
  queue: { dataset, reasons },
  environment,
}: {
  queue: QueueSummary;
  environment: string | undefined;
}): ReactNode {
  return (
    <div className="flex flex-wrap items-center gap-1 text-xs">
      {reasons.slice(0, REASONS_SHOWN).map(({ name, pending }) => (
        <Link
          key={name}
          href={quarantineLink(dataset, { environment, reason: name })}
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
  );
}

interface QueueTableProps {
  queues: QueueSummary[];
  environment: string | undefined;
  sortBy(by: QueuesQuery["sort"]): Column<QueueSummary>["sort"];
}

export function QueueTable({ queues, environment, sortBy }: QueueTableProps): ReactNode {
  return (
    <DataTable
      label="Queues"
      rows={queues}
      keyOf={({ dataset }) => dataset}
      columns={[
        {
          heading: "Dataset",
          sort: sortBy("name"),
          cell: ({ dataset }) => <DatasetName name={dataset} href={quarantineLink(dataset, { environment })} />,
        },
        {
          heading: "Owner",
          from: "4xl",
          className: "max-w-48 truncate text-muted",
          cell: ({ owner }) => owner ?? "No owner",
        },
        { heading: "Reasons", from: "2xl", cell: (queue) => <ReasonChips queue={queue} environment={environment} /> },
        {
          heading: "Pending",
          sort: sortBy("size"),
          numeric: true,
          cell: ({ dataset, pending, releasing }) => (
            <>
              <Link href={quarantineLink(dataset, { environment })} className="link font-medium">
                {formatCount(pending)}
              </Link>
              {releasing > 0 && <span className="block text-xs text-muted">{formatCount(releasing)} releasing</span>}
            </>
          ),
        },
        {
          heading: "Ageing",
          numeric: true,
          from: "md",
          cell: ({ dataset, ageing }) =>
            ageing > 0 && (
              <Link
                href={quarantineLink(dataset, { environment, ...AGEING_ROWS })}
                className="font-medium text-warn hover:underline"
              >
                {formatCount(ageing)}
              </Link>
            ),
        },
        {
          heading: "Oldest",
          sort: sortBy("age"),
          numeric: true,
          className: "text-muted",
          cell: ({ oldestPendingAt }) => oldestPendingAt && formatDuration(Date.now() - Date.parse(oldestPendingAt)),
        },
      ]}
    />
  );
}
