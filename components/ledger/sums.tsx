import { Fragment, type ReactNode } from "react";
import { Link } from "@/components/ui/link";
import { sumBy } from "@/lib/model/collections";
import { formatCount } from "@/lib/model/format";
import type { RowStates } from "@/lib/model/views/quarantine-ledger";
import { LEDGER_STATES, type LedgerState } from "@/lib/model/vocabulary";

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

interface SumsProps {
  rows: { received: number; accepted: number; dropped: number; quarantined: number } | null;
  states: RowStates;
  linkTo(state: LedgerState): string;
}

/** The ledger's two sums: what became of the rows received, and where the quarantined ones are now. */
export function Sums({ rows, states, linkTo }: SumsProps): ReactNode {
  const parts: Term[] = [
    ...LEDGER_STATES.map((state): Term => [state, states[state], linkTo(state)]),
    ["external", states.external],
  ];
  const quarantined = sumBy(parts, ([, count]) => count);
  if (!rows && quarantined === 0) return null;
  return (
    <section aria-label="Ledger" className="flex flex-wrap gap-3 *:grow">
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
      {quarantined > 0 && (
        <Sum
          terms={[["quarantined", quarantined], ...parts.filter(([state, count]) => count > 0 || state === "pending")]}
        />
      )}
    </section>
  );
}
