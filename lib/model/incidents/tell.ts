// Carries out the policy on a board.
import type { MessageKind } from "@/lib/model/alerts/message";
import { groupBy } from "@/lib/model/collections";
import { formatList } from "@/lib/model/format";
import type { Board, Incident, Trouble } from "./board";
import { type Case, casesOf, extendTold, forgetTold, markTold, type Surroundings } from "./cases";
import { decide } from "./policy";
import { TIMING } from "./vocabulary";

export interface Telling {
  kind: MessageKind;
  to: Case;
}

const SENT: Partial<Record<MessageKind, string>> = {
  opened: "Alert",
  worsened: "Second alert",
  reminder: "Reminder",
  affected: "Notice",
  resolved: "Word of the recovery",
};

function teamsOf(decided: { it: Case }[]): string {
  return formatList(
    decided.map(({ it }) => it.team ?? "the owner (none is set)"),
    5,
  );
}

/** A team that has lost its channel since it was told now shares the fallback team's word of the recovery. */
function withoutRepeats(tellings: Telling[], { recipientOf }: Surroundings): Telling[] {
  const recoveries = tellings.filter(({ kind }) => kind === "resolved");
  const byRecipient = groupBy(recoveries, ({ to }) => recipientOf(to.team)?.toLowerCase());
  const repeats = new Set([...byRecipient.values()].flatMap((alike) => alike.slice(1)));
  return tellings.filter((telling) => !repeats.has(telling));
}

/** Gives the messages to queue, having noted them as told and put the reasons on the timeline. */
export function tell(
  board: Board,
  incident: Incident,
  members: Trouble[],
  around: Surroundings,
  now: number,
): Telling[] {
  const decided = casesOf(incident, members, around).map((it) => ({ it, ...decide(it, now) }));
  for (const { it, send } of decided) {
    if (send === "resolved") forgetTold(it);
    else if (send === "affected") markTold(it, it.told === "paged", now, true);
    else if (send) markTold(it, true, now);
    else extendTold(it);
  }

  const held = new Set<string>();
  const explained = decided.filter(({ because }) => because !== undefined);
  for (const [because = "", alike] of groupBy(explained, (decision) => decision.because)) {
    const send = alike[0]?.send;
    const text = `${send ? SENT[send] : "No message"} for ${teamsOf(alike)}. ${because}`;
    if (!send) held.add(because);
    if (send || !incident.held.includes(because))
      board.entries.push({ incident, at: now, kind: send ? "alert" : "held", text });
  }
  incident.held = [...held];

  const next = decided.flatMap(({ it, send, until }) =>
    send && it.ownsCause ? now + TIMING.remindEvery : (until ?? []),
  );
  // The end of a silence on one check can leave something to say.
  if (decided.some(({ it }) => it.unspoken.size > 0)) next.push(...around.silences.map(({ until }) => until));
  incident.dueAt = next.length > 0 ? next.reduce((a, b) => Math.min(a, b)) : null;
  // Kept through a recovery that nobody heard of, or a check that flaps within the wait would never page.
  const isUnheard = incident.resolvedAt !== null && decided.every(({ it }) => it.told === "nothing");
  if (!isUnheard && !decided.some(({ isGathering }) => isGathering)) incident.stirredAt = null;
  const tellings = decided.flatMap(({ it, send }) => (send ? { kind: send, to: it } : []));
  return withoutRepeats(tellings, around);
}
