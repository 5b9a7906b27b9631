import { History } from "lucide-react";
import type { ReactNode } from "react";
import { VersionLink } from "@/components/contract/version-link";
import { Card } from "@/components/ui/card";
import { CHOSEN_ROW, DataTable } from "@/components/ui/data-table";
import { EmptyState } from "@/components/ui/empty-state";
import { Link, NameLink } from "@/components/ui/link";
import { TimePager } from "@/components/ui/pager";
import { formatCount, formatDate, formatTime } from "@/lib/model/format";
import type { Page } from "@/lib/model/views/common";
import type { DatasetPageQuery } from "@/lib/model/views/dataset-page";
import type { RunView } from "@/lib/model/views/runs";
import type { DatasetLinks } from "./links";
import { ledgerColumns, Problems, RunBadge } from "./run-cells";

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
        <DataTable
          label="Runs"
          rows={items}
          keyOf={({ id, at }) => `${id} ${at}`}
          rowClass={({ id }) => id === query.run && CHOSEN_ROW}
          columns={[
            { heading: "Status", className: "w-0", cell: (run) => <RunBadge run={run} /> },
            {
              heading: "Run",
              className: "tabular-nums @md:whitespace-nowrap",
              cell: ({ id, at, delivery }) => (
                <>
                  <NameLink href={links.here({ run: id, checksFrom: undefined })} title={id}>
                    {formatTime(at)}
                  </NameLink>
                  {delivery && (
                    <p className="text-xs whitespace-normal text-muted wrap-anywhere @4xl:hidden">{delivery}</p>
                  )}
                </>
              ),
            },
            hasDeliveries && {
              heading: "Delivery",
              from: "4xl",
              className: "max-w-40 truncate tabular-nums",
              cell: ({ delivery }) => delivery,
            },
            hasContracts && {
              heading: "Contract",
              from: "5xl",
              className: "max-w-32 truncate",
              cell: ({ contract }) => contract && <VersionLink version={contract} href={links.contract(contract)} />,
            },
            // It takes the width that is left, so that it never pushes a figure out of sight.
            {
              heading: "Did not pass",
              from: hasLedgers ? "4xl" : "2xl",
              className: "w-full max-w-0 truncate text-muted",
              cell: (run) => <Problems run={run} links={links} />,
            },
            ...(hasLedgers ? ledgerColumns(dropLimit, links) : []),
            hasWritten && {
              heading: "Rows written",
              numeric: true,
              cell: ({ written }) => written !== null && formatCount(written),
            },
            hasTotal && {
              heading: "Rows in table",
              numeric: true,
              cell: ({ total }) => total !== null && formatCount(total),
            },
          ]}
        />
      )}
      <TimePager
        newest={query.cursor && links.here({ cursor: undefined, run: undefined })}
        older={next ? links.here({ cursor: next, run: undefined }) : undefined}
      />
    </Card>
  );
}
