import type { ReactNode } from "react";
import type { DatasetLinks } from "@/components/dataset/links";
import { Ago } from "@/components/ui/ago";
import { DataTable } from "@/components/ui/data-table";
import { Link } from "@/components/ui/link";
import { Badge, StateIcon } from "@/components/ui/status";
import { counted, formatCount, formatRate } from "@/lib/model/format";
import type { StreamView } from "@/lib/model/views/streams";

const ROWS_SHOWN = 6;

function More({ children }: { children: ReactNode }): ReactNode {
  return <p className="border-t px-4 py-2 text-xs text-muted">{children}</p>;
}

export function FailureTable({ stream, links }: { stream: StreamView; links: DatasetLinks }): ReactNode {
  const { totals, statuses, estimated } = stream;
  const about = estimated ? "≈ " : "";
  const hidden = totals.failures.length - ROWS_SHOWN;
  return (
    <div className="min-w-0">
      <DataTable
        label="Failures by expectation"
        rows={totals.failures.slice(0, ROWS_SHOWN)}
        keyOf={({ check }) => check}
        empty="None failed in this range."
        columns={[
          {
            heading: "Expectation",
            cell: ({ check }) => (
              <Link href={links.check(check)} className="flex items-center gap-1.5 wrap-anywhere hover:underline">
                <StateIcon state={statuses.find((each) => each.check === check)?.status ?? "pass"} />
                {check}
              </Link>
            ),
          },
          { heading: "Failed", numeric: true, cell: ({ failed }) => about + formatCount(failed) },
          { heading: "Rate", numeric: true, cell: ({ rate }) => about + formatRate(rate) },
        ]}
      />
      {hidden > 0 && <More>And {counted(hidden, "more expectation")} with fewer failures.</More>}
    </div>
  );
}

export function PartitionTable({ stream: { partitions, watchers } }: { stream: StreamView }): ReactNode {
  const worst = partitions.toSorted((a, b) => b.lag - a.lag).slice(0, ROWS_SHOWN);
  const hidden = partitions.length - worst.length;
  return (
    <div className="min-w-0">
      <DataTable
        label="Partitions"
        rows={partitions.filter((each) => worst.includes(each))}
        keyOf={({ partition }) => partition}
        columns={[
          {
            heading: "Partition",
            cell: ({ partition, watcher }) => (
              <span className="flex items-center gap-2">
                {partition}
                {watcher === null && watchers.length > 0 && <Badge tone="warn">Not read</Badge>}
              </span>
            ),
          },
          { heading: "Next offset", numeric: true, cell: ({ next }) => formatCount(next) },
          { heading: "Lag", numeric: true, cell: ({ lag }) => formatCount(lag) },
        ]}
      />
      {hidden > 0 && <More>And {counted(hidden, "more partition")}, with no more lag than these.</More>}
    </div>
  );
}

function Share({ partitions, isSuperseded, problem }: StreamView["watchers"][number]): ReactNode {
  if (problem) return <Badge tone="bad">Cannot read</Badge>;
  if (isSuperseded) return <Badge>Older contract</Badge>;
  if (partitions.length > ROWS_SHOWN) return `${partitions.length} of them`;
  return partitions.join(", ") || <Badge>Standing by</Badge>;
}

export function WatcherTable({ stream: { watchers } }: { stream: StreamView }): ReactNode {
  return (
    <DataTable
      label="Watchers"
      rows={watchers}
      keyOf={({ name, since }) => name + since}
      empty="None is running."
      columns={[
        { heading: "Watcher", className: "wrap-anywhere", cell: ({ name }) => name },
        { heading: "Partitions", cell: Share },
        { heading: "Started", cell: ({ since }) => <Ago time={since} /> },
      ]}
    />
  );
}
