// How the sample's teams respond to its incidents, and the play that runs them through the real rules.
import { advance, type Note } from "@/lib/model/incidents/advance";
import { type Board, type Incident, isFailing, leadOf, membersOf } from "@/lib/model/incidents/board";
import type { Lineage } from "@/lib/model/incidents/group";
import { tell } from "@/lib/model/incidents/tell";
import { ACKNOWLEDGED } from "@/lib/model/incidents/vocabulary";
import { DEFAULT_ENVIRONMENT } from "@/lib/model/names";
import { HOUR, MINUTE } from "@/lib/model/time";

export interface Response {
  /** Minutes after it opened. */
  acknowledged: number;
  comments?: [minutes: number, text: string][];
  followUp?: { check?: string; reason: string /** After it was resolved. */; hours: number };
}

/** By the likely cause. */
const RESPONSES: Record<string, Response> = {
  "demo.billing.invoices": {
    acknowledged: 9,
    comments: [
      [35, "A ninth of the invoices came with the net amount as their gross. They were dropped, so tax due is short."],
      [410, "Billing has mended the export. Tonight's file should be whole."],
    ],
    followUp: {
      check: "ledger_totals",
      reason: "It compares each delivery with the ledger's totals, and stops the load before anything reads it.",
      hours: 50,
    },
  },
  "demo.sales.orders": {
    acknowledged: 22,
    comments: [[95, "The app's new release sends the currency in lower case. The rows are safe in quarantine."]],
  },
  "demo.billing.refunds": {
    acknowledged: 14,
    followUp: {
      check: "non_negative_amount",
      reason: "It stopped both loads, so nothing wrong was published.",
      hours: 7,
    },
  },
  "demo.billing.payments": {
    acknowledged: 6,
    followUp: { reason: "The cluster ran out of memory, which no check on the data can foresee.", hours: 5 },
  },
  "demo.supply.purchase_orders": {
    acknowledged: 190,
    followUp: {
      reason: "New suppliers were ordered from before they were registered. The process has changed.",
      hours: 30,
    },
  },
};
const USUAL_RESPONSE: Response = { acknowledged: 47 };
/** Nobody has got to what opened since. */
const UNANSWERED_FOR = 27 * HOUR;

export interface Answered {
  incident: Incident;
  by: string;
  response: Response;
}

/** Plays notes in the order of their times. The alerts that it would have sent are on the timelines, and nowhere else. */
export function playIncidents(board: Board, notes: Note[], lineage: Lineage, now: number): Answered[] {
  const answered = new Map<Incident, Answered>();
  let lastFailureAt = 0;

  function respond(incident: Incident, name: string, owner: string | null, time: number): void {
    const response = RESPONSES[name] ?? USUAL_RESPONSE;
    const at = incident.openedAt + response.acknowledged * MINUTE;
    if (answered.has(incident) || at > time || incident.openedAt > now - UNANSWERED_FOR) return;
    const by = `${owner ?? "data-platform"} on-call`;
    answered.set(incident, { incident, by, response });
    Object.assign(incident, { acknowledgedAt: at, acknowledgedBy: by });
    board.entries.push({ incident, at, kind: "acknowledged", actor: by, text: ACKNOWLEDGED });
    for (const [minutes, text] of response.comments ?? [])
      board.entries.push({ incident, at: incident.openedAt + minutes * MINUTE, kind: "comment", actor: by, text });
  }

  function playUntil(time: number): void {
    for (const [incident, members] of membersOf(board)) {
      while (incident?.dueAt != null && incident.dueAt <= time) {
        const { name, owner } = leadOf(incident, members);
        if (members.some(isFailing)) respond(incident, name, owner, incident.dueAt);
        const { environment } = incident;
        Object.assign(incident, { sample: false, environment: DEFAULT_ENVIRONMENT });
        tell(board, incident, members, { silences: [], recipientOf: (team) => team, lastFailureAt }, incident.dueAt);
        Object.assign(incident, { sample: true, environment });
      }
    }
  }

  for (const note of notes.toSorted((a, b) => a.notedAt - b.notedAt)) {
    playUntil(note.notedAt);
    if (note.findings.length > 0) lastFailureAt = note.notedAt;
    advance(board, [note], lineage, note.notedAt);
  }
  playUntil(now);
  for (const incident of board.incidents) incident.dueAt = null;
  return [...answered.values()];
}
