// The whole alert policy. Warnings are not faults, so they never get here.
import type { MessageKind } from "@/lib/model/alerts/message";
import { formatDuration, formatTime } from "@/lib/model/format";
import type { Fault } from "@/lib/model/health/faults";
import { DEFAULT_ENVIRONMENT } from "@/lib/model/names";
import type { Case } from "./cases";
import { TIMING } from "./vocabulary";

export function routeOf(
  { type, learned, undecided }: Pick<Fault, "type" | "learned" | "undecided">,
  isImportant: boolean,
): "incident" | "digest" {
  if (undecided || type === "surplus" || type === "jump" || type === "drift") return "digest";
  return learned && !isImportant ? "digest" : "incident";
}

export interface Decision {
  send?: MessageKind;
  /** For the timeline. There is none where there is nothing to explain. */
  because?: string;
  /** When to decide again, if nothing happens before. */
  until?: number;
  /** It has something to say, and waits for more failures to say it with. */
  isGathering?: boolean;
}

const STEADY = formatDuration(TIMING.relapseWithin);

/** What one team hears of one incident now. */
export function decide(it: Case, now: number): Decision {
  if (it.sample) return { because: "Sample data sends nothing." };
  if (it.environment !== DEFAULT_ENVIRONMENT) return { because: "Only production alerts." };

  if (it.recoveredAt !== null) {
    if (it.told === "nothing") return {};
    const steadyAt = it.recoveredAt + (it.isFlapping ? TIMING.relapseWithin : TIMING.groupWait);
    if (now >= steadyAt) return { send: "resolved", because: "It follows the message about the failure." };
    if (!it.isFlapping) return { until: steadyAt };
    return {
      until: steadyAt,
      because: `It keeps coming back, so recovery is announced once it has held for ${STEADY}.`,
    };
  }
  if (!it.isFailing) return {};
  if (!it.isNews) return { because: "The results were already old when they arrived, and history pages nobody." };
  if (it.silence) {
    const { until, createdBy, reason } = it.silence;
    return { until, because: `${createdBy} silenced it until ${formatTime(until)}: ${reason}` };
  }

  const hasHeardAll = it.told !== "nothing" && !it.isOwedNotice && it.further.length === 0;
  if (!it.ownsCause && hasHeardAll) return {};
  if (it.ownsCause && it.told === "paged" && it.untold.length === 0) {
    if (it.isAcknowledged) return {};
    const remindAt = it.toldAt + TIMING.remindEvery;
    if (now >= remindAt) return { send: "reminder", because: "Nobody has acknowledged it." };
    return { until: remindAt, because: it.hasNewCause ? "It has been paged for this incident already." : undefined };
  }

  const gatheredAt = Math.min(it.lastFailureAt + TIMING.groupWait, it.stirredAt + TIMING.longestWait);
  if (now < gatheredAt) return { until: gatheredAt, isGathering: true };
  if (it.isOwedNotice) return { send: "affected", because: "It was paged before the cause was known." };
  if (!it.ownsCause && it.told !== "nothing") return { send: "affected", because: "Another of its checks fails too." };
  if (!it.ownsCause) return { send: "affected", because: "Its datasets fail from the same cause." };
  if (it.told === "paged") return { send: "worsened", because: "A check that it had not heard of fails too." };
  return { send: "opened", because: "It owns the likely cause." };
}
