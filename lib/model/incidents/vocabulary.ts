import { type Query, withQuery } from "@/lib/model/links";
import { DAY, HOUR, MINUTE } from "@/lib/model/time";

export const INCIDENT_STATES = ["open", "acknowledged", "resolved"] as const;
export type IncidentState = (typeof INCIDENT_STATES)[number];

export const EVENT_KINDS = [
  ...(["opened", "joined", "failed", "cause", "left", "recovered", "resolved", "reopened"] as const),
  ...(["alert", "held", "gate", "acknowledged", "assigned", "comment", "followUp"] as const),
] as const;
export type EventKind = (typeof EVENT_KINDS)[number];

/** Every span of time in the rules. `docs/incidents.md` lists them. */
export const TIMING = {
  /** A message waits until no failure has arrived for this long, so that one update's failures are seen together. */
  groupWait: 10_000,
  longestWait: 2 * MINUTE,
  remindEvery: 4 * HOUR,
  /** A result that is older than this when it arrives is history. */
  newsFor: DAY,
  /** A report that arrives this soon after its run is live. */
  promptWithin: 10 * MINUTE,
  /** A failure that comes back this soon is the same one. */
  relapseWithin: 3 * HOUR,
  /** An upstream check may run after a downstream build, and a nightly build may run a day after its input broke. */
  effectBeforeCause: 6 * HOUR,
  effectAfterCause: 36 * HOUR,
  /** How long a dataset has to be built again, once its cause has recovered. */
  catchUp: 4 * HOUR,
  /** Reports that name no pipeline are taken to share a reporter if they stop this close together. */
  silentTogether: HOUR,
  longestSilence: 30 * DAY,
} as const;

export function incidentsLink(query?: Query): string {
  return withQuery("/incidents", query);
}

export function incidentLink(id: number): string {
  return `/incidents/${id}`;
}

export function incidentApiPath(id: number, rest = ""): string {
  return `/api/v1/incidents/${id}${rest}`;
}

export const ACKNOWLEDGED = "Acknowledged. Reminders stop.";

export function describeFollowUp(check: string | null, dataset: string | null, reason: string | null): string {
  if (check === null) return `No check would have caught it earlier: ${reason}`;
  return `${check} on ${dataset} would have caught it earlier. ${reason ?? ""}`.trim();
}
