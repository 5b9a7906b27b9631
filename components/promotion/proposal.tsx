import type { ReactNode } from "react";
import { Ago } from "@/components/ui/ago";
import { Badge, type Tone } from "@/components/ui/status";
import type { PromotionState } from "@/lib/model/promotion/terms";
import { describeEffect, describeHistory } from "@/lib/model/promotion/words";
import type { PromotionView } from "@/lib/model/views/promotions";

const BADGES: Record<PromotionState, [label: string, tone: Tone]> = {
  proposed: ["Proposed", "accent"],
  approved: ["Approved, not run", "warn"],
  applied: ["Applied", "good"],
  rejected: ["Rejected", "neutral"],
  withdrawn: ["Withdrawn", "neutral"],
  lapsed: ["Lapsed", "neutral"],
};

export function PromotionBadge({ state }: { state: PromotionState }): ReactNode {
  const [label, tone] = BADGES[state];
  return <Badge tone={tone}>{label}</Badge>;
}

function Said({ verb, by, at, words }: { verb: string; by: string; at: string; words: string | null }): ReactNode {
  return (
    <p className="whitespace-pre-line">
      <span className="text-muted">
        {verb} by {by} <Ago time={at} />
        {words ? ": " : "."}
      </span>
      {words}
    </p>
  );
}

/** Who asked, who decided, and on what evidence. */
export function Proposal({ promotion }: { promotion: PromotionView }): ReactNode {
  const { state, action, reason, proposed, decided, outcome, evidence } = promotion;
  return (
    <div className="grid min-w-0 flex-1 basis-80 gap-1 wrap-anywhere">
      <h3 className="flex flex-wrap items-center gap-2 font-medium">
        From warn to {action} <PromotionBadge state={state} />
      </h3>
      <Said verb="Proposed" {...proposed} words={reason} />
      {decided && <Said verb={state === "rejected" ? "Rejected" : "Approved"} {...decided} words={decided.comment} />}
      {decided && (
        <p className="text-muted">
          The evidence then: {describeHistory({ ...evidence, range: { ...evidence.range, preset: null } })}{" "}
          {describeEffect(evidence, action)}
        </p>
      )}
      {outcome && <p>{outcome}</p>}
    </div>
  );
}
