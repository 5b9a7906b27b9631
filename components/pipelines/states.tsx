import { CircleDashed, CirclePlay } from "lucide-react";
import type { ReactNode } from "react";
import { IconBadge, type Look, STATES } from "@/components/ui/status";
import type { FlowOutcome } from "@/lib/model/flows";
import type { UpdateView } from "@/lib/model/views/pipelines";

export const UPDATE_LOOKS: Record<UpdateView["state"], Look> = {
  failed: { ...STATES.fail, label: "Failed" },
  unknown: STATES.unknown,
  running: { label: "Running", tone: "accent", Icon: CirclePlay },
  canceled: { ...STATES.skipped, label: "Canceled" },
  completed: { ...STATES.pass, label: "Completed" },
};

export const OUTCOME_LOOKS: Record<FlowOutcome, Look> = {
  ...STATES,
  unchecked: { label: "No checks", tone: "neutral", Icon: CircleDashed },
};

export function UpdateBadge({ state }: Pick<UpdateView, "state">): ReactNode {
  return <IconBadge {...UPDATE_LOOKS[state]} />;
}
