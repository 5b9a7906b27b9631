import type { ReactNode } from "react";
import { Ago } from "@/components/ui/ago";
import { Card } from "@/components/ui/card";
import { type Column, DataTable } from "@/components/ui/data-table";
import { Link } from "@/components/ui/link";
import type { Comparison } from "@/lib/model/comparison";
import { counted } from "@/lib/model/format";
import type { CheckView } from "@/lib/model/views/dataset";
import { CheckBadge } from "./checks";
import type { DatasetLinks } from "./links";

const RECONCILIATIONS_SHOWN = 4;
const DIFFERENCES_SHOWN = 6;
/** On a phone a row's name sits above its amounts, and long ones wrap, so that the difference is never out of sight. */
const STACKED =
  "max-sm:text-xs max-sm:[&_.numeric]:pl-4 max-sm:[&_.numeric:not(:last-child)]:pr-0 max-sm:[&_.numeric]:whitespace-normal max-sm:[&_.numeric]:wrap-anywhere max-sm:[&_td:first-child]:col-span-3 max-sm:[&_td:first-child]:-mb-3 max-sm:[&_th:first-child]:sr-only max-sm:[&_tr]:grid max-sm:[&_tr]:grid-cols-3";
const MISSING = { loaded: "Missing from the load", expected: "Not in the control totals" };

/** A total, or with a key one of its differences. */
type Line = Comparison["totals"][number] & Partial<Comparison["differences"][number]>;

function Measure({ line: { measure, key, missing } }: { line: Line }): ReactNode {
  return (
    <>
      {measure} <span className="text-muted">{key === undefined ? "in total" : "for"}</span>{" "}
      <span className="font-medium wrap-anywhere">{key}</span>{" "}
      {missing && <span className="ml-2 text-xs whitespace-nowrap text-bad">{MISSING[missing]}</span>}
    </>
  );
}

function Difference({ amount }: { amount: Line["difference"] }): ReactNode {
  if (!amount || !/[1-9]/.test(amount)) return <span className="text-muted">{amount ?? "–"}</span>;
  return <span className="font-semibold">{amount.startsWith("-") ? amount : `+${amount}`}</span>;
}

/** The amounts stay text, and ungrouped, so that they keep every digit and can be searched for in a control file. */
const COLUMNS: Column<Line>[] = [
  { heading: "Measure", cell: (line) => <Measure line={line} /> },
  { heading: "Expected", numeric: true, cell: ({ expected }) => expected ?? "–" },
  { heading: "Loaded", numeric: true, cell: ({ loaded }) => loaded ?? "–" },
  { heading: "Difference", numeric: true, cell: ({ difference }) => <Difference amount={difference} /> },
];

interface ReconciliationProps {
  name: string;
  comparison: Comparison;
  /** Where all the differences are. With it, only the first few are listed here. */
  restAt?: string;
}

export function Reconciliation({ name, comparison, restAt }: ReconciliationProps): ReactNode {
  const { totals, differences, more } = comparison;
  const listed = restAt ? differences.slice(0, DIFFERENCES_SHOWN) : differences;
  const rest = counted(more + differences.length - listed.length, "more difference");
  return (
    <>
      <DataTable<Line>
        label={`Totals of ${name}`}
        rows={[...totals, ...listed]}
        keyOf={(_line, index) => index}
        columns={COLUMNS}
        rowClass={({ key }) => key !== undefined && "bg-bad-soft/40"}
        className={STACKED}
      />
      {(more > 0 || listed.length < differences.length) && (
        <p className="border-t px-4 py-2 text-xs text-muted">
          {restAt ? (
            <Link href={restAt} className="link">
              {rest}
            </Link>
          ) : (
            `${rest} ${more === 1 ? "is" : "are"} not listed.`
          )}
        </p>
      )}
    </>
  );
}

/** Takes the checks worst first. */
export function LatestReconciliations({ checks, links }: { checks: CheckView[]; links: DatasetLinks }): ReactNode {
  return checks
    .flatMap((check) => (check.comparison ? { check, comparison: check.comparison } : []))
    .slice(0, RECONCILIATIONS_SHOWN)
    .map(({ check, comparison }) => (
      <Card
        key={check.name}
        flush
        title={`Reconciliation ${check.name}`}
        hint={
          <>
            <Link href={links.run(comparison.run)} className="link wrap-anywhere">
              {comparison.delivery ? `Delivery ${comparison.delivery}` : "The latest run"}
            </Link>
            , compared <Ago time={check.at} />
          </>
        }
        actions={<CheckBadge check={check} retired={false} />}
      >
        <Reconciliation name={check.name} comparison={comparison} restAt={links.run(comparison.run)} />
      </Card>
    ));
}
