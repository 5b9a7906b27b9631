import type { ReactNode } from "react";
import { LedgerCard } from "@/components/ledger/ledger-card";
import { MoreLink } from "@/components/ui/more-link";
import { readLedger } from "@/lib/services/quarantine/ledger";
import type { TabProps } from "./tab-props";

const LOADS_SHOWN = 3;

export async function LedgerSection({ actor, dataset: { name, environment }, links }: TabProps): Promise<ReactNode> {
  const place = { dataset: name, environment };
  const ledger = await readLedger(actor, { ...place, limit: LOADS_SHOWN });
  if (ledger.totals.quarantined === 0) return null;
  return (
    <LedgerCard
      ledger={ledger}
      place={place}
      actions={<MoreLink href={links.queue({ tab: "ledger" })}>Whole ledger</MoreLink>}
    />
  );
}
