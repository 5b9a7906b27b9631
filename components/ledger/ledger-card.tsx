import type { ReactNode } from "react";
import { type Place, queueLink } from "@/components/quarantine/calls";
import { Card } from "@/components/ui/card";
import type { LedgerView } from "@/lib/model/views/quarantine-ledger";
import { LoadsTable } from "./loads-table";
import { Sums } from "./sums";

interface LedgerCardProps {
  ledger: LedgerView;
  place: Place;
  actions?: ReactNode;
  /** Goes under the loads. */
  children?: ReactNode;
}

export function LedgerCard({ ledger: { totals, items }, place, actions, children }: LedgerCardProps): ReactNode {
  return (
    <Card
      flush
      title="Where every row went"
      hint={
        items.length === 0
          ? "No load has reported its counts."
          : "The sums are of all loads, apart from those stopped or replaced."
      }
      actions={actions}
    >
      <div className="px-4 pb-3">
        <Sums rows={totals} states={totals} linkTo={(state) => queueLink(place, { state })} />
      </div>
      {items.length > 0 && <LoadsTable loads={items} place={place} />}
      {children}
    </Card>
  );
}
