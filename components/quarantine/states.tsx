import type { ReactNode } from "react";
import { Badge, type Tone } from "@/components/ui/status";
import type { QuarantineState } from "@/lib/model/vocabulary";

export const ROW_STATES: Record<QuarantineState, { label: string; tone: Tone; meaning?: string }> = {
  pending: { label: "Pending", tone: "warn" },
  releasing: { label: "Releasing", tone: "accent", meaning: "They are in a batch that has not yet been delivered." },
  released: { label: "Released", tone: "good", meaning: "Each was delivered once." },
  superseded: {
    label: "Superseded",
    tone: "neutral",
    meaning: "The target already had their key, or a later run evaluated the same delivery.",
  },
  discarded: { label: "Discarded", tone: "neutral", meaning: "Open a row to see who discarded it, and why." },
  expired: { label: "Expired", tone: "neutral", meaning: "They waited longer than the contract allows." },
  sample: {
    label: "Sample",
    tone: "neutral",
    meaning: "A stopped load publishes and queues nothing. These bad rows are kept to look at.",
  },
};

export function RowStateBadge({ state }: { state: QuarantineState }): ReactNode {
  return <Badge tone={ROW_STATES[state].tone}>{ROW_STATES[state].label}</Badge>;
}
