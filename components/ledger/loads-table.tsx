import clsx from "clsx";
import type { ReactNode } from "react";
import { type Place, queueLink } from "@/components/quarantine/calls";
import { ROW_STATES } from "@/components/quarantine/states";
import { Link } from "@/components/ui/link";
import { Table } from "@/components/ui/table";
import { formatCount, formatTime } from "@/lib/model/format";
import { runLink } from "@/lib/model/links";
import type { LoadLedger } from "@/lib/model/views/quarantine-ledger";
import { LEDGER_STATES } from "@/lib/model/vocabulary";
import { describeSettlement, SettlementBadge } from "./settlement";

const OUTCOMES = {
  received: "Received",
  accepted: "Accepted",
  dropped: "Dropped",
  quarantined: "Quarantined",
} as const;

export function LoadsTable({ loads, place }: { loads: LoadLedger[]; place: Place }): ReactNode {
  const states = LEDGER_STATES.filter(
    (state) => !["releasing", "expired"].includes(state) || loads.some((load) => load[state] > 0),
  );
  const hasExternal = loads.some(({ external }) => external > 0);
  const outcomes = Object.keys(OUTCOMES) as (keyof typeof OUTCOMES)[];
  return (
    <Table label="Loads" className="[&_.numeric:not(:last-child)]:px-2 [&_td]:py-1.5">
      <thead>
        <tr>
          <th>Load</th>
          <th>Standing</th>
          {outcomes.map((outcome) => (
            <th key={outcome} className="numeric">
              {OUTCOMES[outcome]}
            </th>
          ))}
          {states.map((state) => (
            <th key={state} className={clsx("numeric", state === "pending" && "border-l")}>
              {ROW_STATES[state].label}
            </th>
          ))}
          {hasExternal && <th className="numeric">External</th>}
        </tr>
      </thead>
      <tbody>
        {loads.map((load) => {
          const inNoTotal = load.settlement === "stopped" || load.settlement === "replaced";
          const look = (count: number): string => clsx("numeric", (count === 0 || inNoTotal) && "text-muted");
          return (
            <tr key={load.run}>
              <td className="max-w-56 whitespace-nowrap">
                <Link
                  href={runLink(place.dataset, load.run, { environment: place.environment })}
                  className="block truncate font-medium hover:underline"
                >
                  {load.delivery ?? load.run}
                </Link>
                <span className="text-xs text-muted">{formatTime(load.at)}</span>
              </td>
              <td title={describeSettlement(load)}>
                <SettlementBadge settlement={load.settlement} />
              </td>
              {outcomes.map((outcome) => (
                <td key={outcome} className={clsx(look(load[outcome]), inNoTotal && "line-through")}>
                  {formatCount(load[outcome])}
                </td>
              ))}
              {states.map((state) => (
                <td key={state} className={clsx(look(load[state]), state === "pending" && "border-l")}>
                  {load[state] > 0 ? (
                    <Link href={queueLink(place, { run: load.run, state })} className="link">
                      {formatCount(load[state])}
                    </Link>
                  ) : (
                    0
                  )}
                </td>
              ))}
              {hasExternal && <td className={look(load.external)}>{formatCount(load.external)}</td>}
            </tr>
          );
        })}
      </tbody>
    </Table>
  );
}
