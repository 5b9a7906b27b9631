import type { ReactNode } from "react";
import { type Place, queueLink } from "@/components/quarantine/calls";
import { ROW_STATES } from "@/components/quarantine/states";
import { type Column, DataTable } from "@/components/ui/data-table";
import { Link, NameLink } from "@/components/ui/link";
import { formatCount, formatTime } from "@/lib/model/format";
import { runLink } from "@/lib/model/links";
import type { LoadLedger } from "@/lib/model/views/quarantine-ledger";
import { LEDGER_STATES } from "@/lib/model/vocabulary";
import { describeSettlement, SettlementBadge } from "./settlement";

const HEADINGS = {
  received: "Received",
  accepted: "Accepted",
  dropped: "Dropped",
  quarantined: "Quarantined",
  external: "External",
};

function isInNoTotal({ settlement }: LoadLedger): boolean {
  return settlement === "stopped" || settlement === "replaced";
}

function countColumn(name: keyof typeof HEADINGS, from: Column<LoadLedger>["from"]): Column<LoadLedger> {
  function cell(load: LoadLedger): ReactNode {
    if (isInNoTotal(load)) return <s className="text-muted">{formatCount(load[name])}</s>;
    return load[name] === 0 ? <span className="text-muted">0</span> : formatCount(load[name]);
  }
  return { heading: HEADINGS[name], numeric: true, from, cell };
}

export function LoadsTable({ loads, place }: { loads: LoadLedger[]; place: Place }): ReactNode {
  const occurs = (state: (typeof LEDGER_STATES)[number] | "external"): boolean => loads.some((load) => load[state] > 0);
  const states = LEDGER_STATES.filter((state) => state === "pending" || occurs(state));
  return (
    <DataTable
      label="Loads"
      className="[&_.numeric:not(:last-child)]:px-2 [&_td]:py-1.5"
      rows={loads}
      keyOf={({ run }) => run}
      columns={[
        {
          heading: "Load",
          className: "max-w-32 @2xl:max-w-56",
          cell: ({ run, delivery, at }) => (
            <>
              <NameLink
                href={runLink(place.dataset, run, { environment: place.environment })}
                className="block truncate"
              >
                {delivery ?? run}
              </NameLink>
              <p className="truncate text-xs text-muted">{formatTime(at)}</p>
            </>
          ),
        },
        {
          heading: "Standing",
          cell: (load) => (
            <span title={describeSettlement(load)}>
              <SettlementBadge settlement={load.settlement} />
            </span>
          ),
        },
        countColumn("received", "md"),
        countColumn("accepted", "4xl"),
        countColumn("dropped", "2xl"),
        countColumn("quarantined", "2xl"),
        ...states.map(
          (state): Column<LoadLedger> => ({
            heading: ROW_STATES[state].label,
            numeric: true,
            from: state === "pending" ? undefined : "2xl",
            className: state === "pending" ? "@2xl:border-l" : undefined,
            cell: (load) =>
              load[state] > 0 ? (
                <Link href={queueLink(place, { run: load.run, state })} className="link">
                  {formatCount(load[state])}
                </Link>
              ) : (
                <span className="text-muted">0</span>
              ),
          }),
        ),
        occurs("external") && countColumn("external", "2xl"),
      ]}
    />
  );
}
