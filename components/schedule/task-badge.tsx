import { Clock, LoaderCircle } from "lucide-react";
import type { ReactNode } from "react";
import { Badge, StateBadge } from "@/components/ui/status";
import type { TaskSummary } from "@/lib/model/views/schedule";

const OUTCOME_STATES = { ok: "pass", badData: "fail", couldNotTell: "error" } as const;

export function TaskBadge({ task: { state, outcome, stranded } }: { task: TaskSummary }): ReactNode {
  if (state === "cancelled") return <StateBadge state="skipped" label="Cancelled" />;
  if (stranded) return <StateBadge state="warn" label="No worker" />;
  if (outcome) return <StateBadge state={OUTCOME_STATES[outcome]} />;
  return state === "running" ? (
    <Badge tone="accent">
      <LoaderCircle className="animate-spin" />
      Running
    </Badge>
  ) : (
    <Badge>
      <Clock />
      Queued
    </Badge>
  );
}
