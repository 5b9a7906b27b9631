import { BellRing, CircleCheck, Eye } from "lucide-react";
import type { ReactNode } from "react";
import { IconBadge, type Look } from "@/components/ui/status";
import { counted, formatCount, formatDuration } from "@/lib/model/format";
import type { IncidentState } from "@/lib/model/incidents/vocabulary";
import type { IncidentSummary } from "@/lib/model/views/incidents";

const STATES: Record<IncidentState, Look> = {
  open: { label: "Open", tone: "bad", Icon: BellRing },
  acknowledged: { label: "Acknowledged", tone: "warn", Icon: Eye },
  resolved: { label: "Resolved", tone: "good", Icon: CircleCheck },
};

export function IncidentBadge({ state }: { state: IncidentState }): ReactNode {
  return <IconBadge {...STATES[state]} />;
}

export function formatSeconds(seconds: number | null): string {
  if (seconds === null) return "–";
  return seconds < 60 ? counted(Math.round(seconds), "second") : formatDuration(seconds * 1000);
}

/** Empty for an incident of one dataset. */
export function describeSpread({ datasets, failing, state }: IncidentSummary): string {
  if (datasets === 1) return "";
  if (state === "resolved") return counted(datasets, "dataset");
  return failing === datasets
    ? `${formatCount(datasets)} datasets fail`
    : `${formatCount(failing)} of ${formatCount(datasets)} datasets still ${failing > 1 ? "fail" : "fails"}`;
}
