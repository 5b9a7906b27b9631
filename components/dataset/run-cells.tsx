import { ArrowUp } from "lucide-react";
import type { ReactNode } from "react";
import type { Column } from "@/components/ui/data-table";
import { Link } from "@/components/ui/link";
import { Badge, StateBadge } from "@/components/ui/status";
import { formatCount, formatList, formatRate } from "@/lib/model/format";
import { dropRate, isOverLimit } from "@/lib/model/ledger";
import { isWaitingRun } from "@/lib/model/quarantine/table-rows";
import type { RunView } from "@/lib/model/views/runs";
import type { DatasetLinks } from "./links";

export function RunBadge({ run }: { run: RunView }): ReactNode {
  if (run.stopped) return <StateBadge state="stopped" />;
  if (run.replaced) return <Badge>Replaced</Badge>;
  if (isWaitingRun(run)) return <Badge>No load</Badge>;
  return run.status ? <StateBadge state={run.status} /> : <Badge>No checks</Badge>;
}

export function ledgerColumns(dropLimit: number, links: DatasetLinks): Column<RunView>[] {
  const column = (
    heading: string,
    from: Column<RunView>["from"],
    figure: (rows: NonNullable<RunView["rows"]>, run: RunView) => ReactNode,
  ): Column<RunView> => ({
    heading,
    from,
    numeric: true,
    cell: (run) =>
      run.rows &&
      (run.stopped || run.replaced ? <s className="text-muted">{figure(run.rows, run)}</s> : figure(run.rows, run)),
  });
  return [
    column("Received", "md", ({ received }) => formatCount(received)),
    column("Accepted", "5xl", ({ accepted }) => formatCount(accepted)),
    column("Dropped", "2xl", ({ dropped }) => formatCount(dropped)),
    column("Quarantined", "2xl", ({ quarantined }, { id }) =>
      quarantined > 0 ? (
        <Link href={links.queue({ run: id })} className="link">
          {formatCount(quarantined)}
        </Link>
      ) : (
        0
      ),
    ),
    column("Drop rate", undefined, (rows, { stopped, replaced }) => (
      <>
        {isOverLimit(dropRate(rows), dropLimit) && !stopped && !replaced && (
          <ArrowUp role="img" aria-label="Over the limit" className="mr-1 inline size-3 text-bad" />
        )}
        {formatRate(dropRate(rows))}
      </>
    )),
  ];
}

export function Problems({ run, links }: { run: RunView; links: DatasetLinks }): ReactNode {
  const names = run.checks.map(({ name }) => name);
  return (
    <>
      {isWaitingRun(run) && (
        <Link href={links.queue({ run: run.id })} className="link">
          Rows from its quarantine table
        </Link>
      )}
      <span title={names.join(", ")}>{formatList(names, 1)}</span>
    </>
  );
}
