import { CircleCheck, CircleHelp, CircleMinus, CircleX, Clock, OctagonX } from "lucide-react";
import type { ReactNode } from "react";
import { IconBadge, type Look } from "@/components/ui/status";
import { counted } from "@/lib/model/format";
import type { RowStates, Settlement } from "@/lib/model/views/quarantine-ledger";

const SETTLEMENTS: Record<Settlement, Look> = {
  settled: { label: "Settled", tone: "good", Icon: CircleCheck },
  open: { label: "Open", tone: "warn", Icon: Clock },
  unreconciled: { label: "Unreconciled", tone: "bad", Icon: CircleX },
  external: { label: "Held elsewhere", tone: "unsure", Icon: CircleHelp },
  stopped: { label: "Stopped", tone: "bad", Icon: OctagonX },
  replaced: { label: "Replaced", tone: "neutral", Icon: CircleMinus },
};

export function SettlementBadge({ settlement }: { settlement: Settlement }): ReactNode {
  return <IconBadge {...SETTLEMENTS[settlement]} />;
}

export function describeSettlement({
  settlement,
  pending,
  releasing,
  external,
}: RowStates & { settlement: Settlement }): string {
  return {
    settled: "Every row is accounted for, and none is waiting.",
    open: `It settles once ${counted(pending + releasing, "more row has", "more rows have")} been delivered or closed.`,
    unreconciled: "Its counts do not agree with a reconciliation, so rows may be missing or doubled.",
    external: `It counted ${counted(external, "quarantined row")} that it did not send, so Sluice cannot tell what became of them.`,
    stopped: "It published nothing, and is in no total.",
    replaced: "A later run evaluated the same delivery, so this one is in no total.",
  }[settlement];
}
