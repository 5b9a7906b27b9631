import clsx from "clsx";
import type { ReactNode } from "react";
import { Ago } from "@/components/ui/ago";
import { Card } from "@/components/ui/card";
import { Link } from "@/components/ui/link";
import { Table } from "@/components/ui/table";
import type { Comparison } from "@/lib/model/comparison";
import { counted } from "@/lib/model/format";
import type { CheckView } from "@/lib/model/views/dataset";
import { CheckBadge } from "./checks";
import type { DatasetLinks } from "./links";

const RECONCILIATIONS_SHOWN = 4;
const DIFFERENCES_SHOWN = 6;
/** On a phone a row's name sits above its amounts, and long ones wrap, so that the difference is never out of sight. */
const STACKED =
  "max-sm:text-xs max-sm:[&_.numeric]:pl-4 max-sm:[&_.numeric:not(:last-child)]:pr-0 max-sm:[&_.numeric]:whitespace-normal max-sm:[&_.numeric]:wrap-anywhere max-sm:[&_td:first-child]:col-span-3 max-sm:[&_td:first-child]:-mb-3 max-sm:[&_tr]:grid max-sm:[&_tr]:grid-cols-3";
const MISSING = { loaded: "Missing from the load", expected: "Not in the control totals" };

/** The amounts stay text, and ungrouped, so that they keep every digit and can be searched for in a control file. */
function Amounts({ expected, loaded, difference }: Comparison["totals"][number]): ReactNode {
  const differs = /[1-9]/.test(difference ?? "");
  return (
    <>
      <td className="numeric">{expected ?? "–"}</td>
      <td className="numeric">{loaded ?? "–"}</td>
      <td className={clsx("numeric", differs ? "font-semibold" : "text-muted")}>
        {differs && !difference?.startsWith("-") ? `+${difference}` : (difference ?? "–")}
      </td>
    </>
  );
}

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
      <Table label={`Totals of ${name}`} className={STACKED}>
        <thead>
          <tr>
            <th className="max-sm:sr-only">Measure</th>
            <th className="numeric">Expected</th>
            <th className="numeric">Loaded</th>
            <th className="numeric">Difference</th>
          </tr>
        </thead>
        <tbody>
          {totals.map((total) => (
            <tr key={total.measure}>
              <td>
                {total.measure} <span className="text-muted">in total</span>
              </td>
              <Amounts {...total} />
            </tr>
          ))}
          {listed.map(({ key, missing, ...amounts }, index) => (
            <tr key={index} className="bg-bad-soft/40">
              <td>
                {amounts.measure} <span className="text-muted">for</span>{" "}
                <span className="font-medium wrap-anywhere">{key}</span>{" "}
                {missing && <span className="text-xs ml-2 whitespace-nowrap text-bad">{MISSING[missing]}</span>}
              </td>
              <Amounts {...amounts} />
            </tr>
          ))}
        </tbody>
      </Table>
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
