import type { ReactNode } from "react";
import { describeSettlement, SettlementBadge } from "@/components/ledger/settlement";
import { Sums } from "@/components/ledger/sums";
import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { counted, formatRate } from "@/lib/model/format";
import { dropRate } from "@/lib/model/ledger";
import { isWaitingRun, OWN_PREFIX } from "@/lib/model/quarantine/table-rows";
import type { RunDetail } from "@/lib/model/views/runs";
import type { DatasetLinks } from "./links";

function describe(run: RunDetail): string {
  const { id, mode, rows, written, total, stopped, replaced } = run;
  if (isWaitingRun(run))
    return "These rows are from the pipeline's quarantine table. No load has been reported for their time, so they are in no drop rate.";
  const rate = rows && !stopped && !replaced ? dropRate(rows) : null;
  return [
    mode === "audit" && "An audit looks at a table that is already published, and removes nothing.",
    mode === "load" && !rows && !stopped && "Its source gave no counts of removed rows, so it has no drop rate.",
    rate !== null && `Its drop rate is ${formatRate(rate)}.`,
    written !== null &&
      (id.startsWith(OWN_PREFIX)
        ? `No load was reported, so the ${counted(written, "row")} that the table gained since its last check stand in for one.`
        : `It wrote ${counted(written, "row")}.`),
    total !== null && `The table held ${counted(total, "row")}.`,
  ]
    .filter(Boolean)
    .join(" ");
}

export function RunLedger({ run, links }: { run: RunDetail; links: DatasetLinks }): ReactNode {
  const { id, rows, queue, stopped, replacedBy, delivery, hasSample } = run;
  const itsRows = links.queue({ run: id });
  const sentences = describe(run);
  return (
    <div className="grid gap-3 px-4 pb-3">
      {stopped && (
        <Notice tone="warn">
          This load was stopped, so it published nothing and queued nothing.
          {rows && " Its counts say what would have happened, and are in no total."}{" "}
          {hasSample && (
            <Link href={itsRows} className="link">
              See a sample of the bad rows
            </Link>
          )}
        </Notice>
      )}
      {replacedBy && (
        <Notice>
          Delivery {delivery} was evaluated again by{" "}
          <Link href={links.run(replacedBy)} className="link">
            {replacedBy}
          </Link>
          , which replaces this run's counts and pending rows.
        </Notice>
      )}
      <Sums rows={rows} states={queue} linkTo={(state) => links.queue({ run: id, state })} />
      {rows && !stopped && !replacedBy && (
        <p className="flex items-start gap-2">
          <SettlementBadge settlement={queue.settlement} />
          {describeSettlement(queue)}
        </p>
      )}
      {sentences && <p className="text-muted">{sentences}</p>}
    </div>
  );
}
