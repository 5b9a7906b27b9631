import { Fragment, type ReactNode } from "react";
import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { counted, formatCount, formatRate } from "@/lib/model/format";
import { dropRate } from "@/lib/model/ledger";
import type { RunDetail } from "@/lib/model/views/runs";
import type { DatasetLinks } from "./links";

type Term = [label: string, count: number, href?: string];

/** The first term is the sum of the others. */
function Sum({ terms }: { terms: Term[] }): ReactNode {
  return (
    <p className="flex flex-wrap items-start gap-x-1.5 gap-y-1 rounded-md bg-sunken px-3 py-2 tabular-nums sm:gap-x-3">
      {terms.map(([label, count, href], index) => (
        <Fragment key={label}>
          {index > 0 && <span className="text-muted sm:text-base">{index === 1 ? " = " : " + "}</span>}
          <span>
            <strong className="block font-semibold sm:text-base">
              {href && count > 0 ? (
                <Link href={href} className="link">
                  {formatCount(count)}
                </Link>
              ) : (
                formatCount(count)
              )}
            </strong>{" "}
            <span className="text-xs text-muted">{label}</span>
          </span>
        </Fragment>
      ))}
    </p>
  );
}

function describe({ mode, rows, written, total, queue, stopped, replaced }: RunDetail): string {
  const rate = rows && !stopped && !replaced ? dropRate(rows) : null;
  return [
    mode === "audit" && "An audit looks at a table that is already published, and removes nothing.",
    mode === "load" && !rows && !stopped && "Its source gave no counts of removed rows, so it has no drop rate.",
    rate !== null && `Its drop rate is ${formatRate(rate)}.`,
    written !== null && `It wrote ${counted(written, "row")}.`,
    total !== null && `The table held ${counted(total, "row")}.`,
    queue.external > 0 && "External rows were counted but not sent: the pipeline holds them elsewhere.",
  ]
    .filter(Boolean)
    .join(" ");
}

export function RunLedger({ run, links }: { run: RunDetail; links: DatasetLinks }): ReactNode {
  const { id, rows, queue, stopped, replacedBy, delivery, hasSample } = run;
  const queued = queue.pending + queue.superseded + queue.external;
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
      {(rows || queued > 0) && (
        <section aria-label="Ledger" className="grid gap-3 lg:grid-cols-2">
          {rows && (
            <Sum
              terms={[
                ["received", rows.received],
                ["accepted", rows.accepted],
                ["dropped", rows.dropped],
                ["quarantined", rows.quarantined],
              ]}
            />
          )}
          {queued > 0 && (
            <Sum
              terms={[
                ["quarantined", queued],
                ["pending", queue.pending, itsRows],
                ["superseded", queue.superseded, itsRows],
                ["external", queue.external],
              ]}
            />
          )}
        </section>
      )}
      {sentences && <p className="text-muted">{sentences}</p>}
    </div>
  );
}
