import clsx from "clsx";
import { ArrowUp, History } from "lucide-react";
import type { ReactNode } from "react";
import { VersionLink } from "@/components/contract/version-link";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { Link } from "@/components/ui/link";
import { Pager } from "@/components/ui/pager";
import { Badge, StateBadge } from "@/components/ui/status";
import { Table } from "@/components/ui/table";
import { formatCount, formatDate, formatList, formatRate, formatTime } from "@/lib/model/format";
import { dropRate, isOverLimit } from "@/lib/model/ledger";
import { isWaitingRun } from "@/lib/model/quarantine/table-rows";
import type { Page } from "@/lib/model/views/common";
import type { DatasetPageQuery } from "@/lib/model/views/dataset-page";
import type { RunView } from "@/lib/model/views/runs";
import type { DatasetLinks } from "./links";

export function RunBadge({ run }: { run: RunView }): ReactNode {
  if (run.stopped) return <StateBadge state="stopped" />;
  if (run.replaced) return <Badge>Replaced</Badge>;
  if (isWaitingRun(run)) return <Badge>No load</Badge>;
  return run.status ? <StateBadge state={run.status} /> : <Badge>No checks</Badge>;
}

function LedgerCells({ run, dropLimit, links }: { run: RunView; dropLimit: number; links: DatasetLinks }): ReactNode {
  const { rows, id, stopped, replaced } = run;
  const rate = rows && dropRate(rows);
  const cell = clsx("numeric", (stopped || replaced) && "text-muted line-through");
  return (
    <>
      <td className={`${cell} max-sm:hidden`}>{rows && formatCount(rows.received)}</td>
      <td className={`${cell} max-lg:hidden`}>{rows && formatCount(rows.accepted)}</td>
      <td className={`${cell} max-md:hidden`}>{rows && formatCount(rows.dropped)}</td>
      <td className={`${cell} max-md:hidden`}>
        {rows?.quarantined ? (
          <Link href={links.queue({ run: id })} className="link">
            {formatCount(rows.quarantined)}
          </Link>
        ) : (
          rows?.quarantined
        )}
      </td>
      <td className={cell}>
        {isOverLimit(rate, dropLimit) && !stopped && !replaced && (
          <ArrowUp role="img" aria-label="Over the limit" className="mr-1 inline size-3 text-bad" />
        )}
        {rows && formatRate(rate)}
      </td>
    </>
  );
}

interface RunsProps {
  /** Their `checks` hold only the results that did not pass. */
  page: Page<RunView>;
  dropLimit: number;
  query: DatasetPageQuery;
  links: DatasetLinks;
}

export function Runs({ page, dropLimit, query, links }: RunsProps): ReactNode {
  const { items, next } = page;
  const hasLedgers = items.some(({ rows }) => rows);
  const hasDeliveries = items.some(({ delivery }) => delivery);
  const hasContracts = items.some(({ contract }) => contract);
  const hasWritten = !hasLedgers && items.some(({ written }) => written !== null);
  const hasTotal = !hasLedgers && items.some(({ total }) => total !== null);
  const uncounted = items.some(({ rows, stopped, replaced }) => rows && (stopped || replaced));
  return (
    <Card
      flush
      title={query.day ? `Runs on ${formatDate(query.day)}` : "Runs"}
      hint={items.length > 0 && `Newest first.${uncounted ? " Counts that are struck out are in no total." : ""}`}
      actions={
        query.day && (
          <Link href={links.here({ day: undefined, cursor: undefined })} className="link">
            Show every day
          </Link>
        )
      }
    >
      {items.length === 0 ? (
        query.day ? (
          <EmptyState icon={History} title="Nothing ran on this day" />
        ) : (
          <EmptyState icon={History} title="No runs yet" command="sluice import runs.json">
            A run is one evaluation of this dataset. Import what your pipeline writes, or send run records.
          </EmptyState>
        )
      ) : (
        <Table label="Runs">
          <thead>
            <tr>
              <th className="w-0">Status</th>
              <th>Run</th>
              {hasDeliveries && <th className="max-sm:hidden">Delivery</th>}
              {hasContracts && <th className="max-xl:hidden">Contract</th>}
              <th className="max-lg:hidden">Did not pass</th>
              {hasLedgers && (
                <>
                  <th className="numeric max-sm:hidden">Received</th>
                  <th className="numeric max-lg:hidden">Accepted</th>
                  <th className="numeric max-md:hidden">Dropped</th>
                  <th className="numeric max-md:hidden">Quarantined</th>
                  <th className="numeric">Drop rate</th>
                </>
              )}
              {hasWritten && <th className="numeric">Rows written</th>}
              {hasTotal && <th className="numeric">Rows in table</th>}
            </tr>
          </thead>
          <tbody>
            {items.map((run) => (
              <tr key={`${run.id} ${run.at}`} className={run.id === query.run ? "bg-accent-soft" : undefined}>
                <td>
                  <RunBadge run={run} />
                </td>
                <td className="tabular-nums sm:whitespace-nowrap">
                  <Link
                    href={links.here({ run: run.id, checksFrom: undefined })}
                    title={run.id}
                    className="font-medium hover:underline"
                  >
                    {formatTime(run.at)}
                  </Link>
                  {run.delivery && <p className="text-xs text-muted wrap-anywhere sm:hidden">{run.delivery}</p>}
                </td>
                {hasDeliveries && <td className="max-w-48 truncate tabular-nums max-sm:hidden">{run.delivery}</td>}
                {hasContracts && (
                  <td className="max-w-40 truncate max-xl:hidden">
                    {run.contract && <VersionLink version={run.contract} href={links.contract(run.contract)} />}
                  </td>
                )}
                <td className="max-w-80 truncate text-muted max-lg:hidden">
                  {isWaitingRun(run) && (
                    <Link href={links.queue({ run: run.id })} className="link">
                      Rows from its quarantine table
                    </Link>
                  )}
                  {formatList(
                    run.checks.map(({ name }) => name),
                    1,
                  )}
                </td>
                {hasLedgers && <LedgerCells run={run} dropLimit={dropLimit} links={links} />}
                {hasWritten && <td className="numeric">{run.written !== null && formatCount(run.written)}</td>}
                {hasTotal && <td className="numeric">{run.total !== null && formatCount(run.total)}</td>}
              </tr>
            ))}
          </tbody>
        </Table>
      )}
      <Pager
        back={query.cursor && links.here({ cursor: undefined, run: undefined })}
        backLabel="Newest"
        forward={next ? links.here({ cursor: next, run: undefined }) : undefined}
        forwardLabel="Older"
      />
    </Card>
  );
}
