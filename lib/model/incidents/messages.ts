import type { Message } from "@/lib/model/alerts/message";
import { counted, formatDuration, formatList } from "@/lib/model/format";
import { firstStepFor, type Runbook } from "@/lib/model/runbook";
import { type Incident, isFailing, presentSymptoms, sentencesOf, type Trouble } from "./board";
import { headlineOf } from "./findings";
import { namesOf } from "./regroup";
import type { Telling } from "./tell";
import { incidentLink } from "./vocabulary";

/** What is looked up only when there is something to send. */
export interface Briefing {
  evidence: string[];
  /** The cause's. */
  runbook: Runbook;
  /** Retiring the cause ends its incident, and mends nothing. */
  isRetired: boolean;
  /** Nor does retiring its checks. */
  retiredChecks: string[];
  dashboardsBelow(troubles: Trouble[]): string[];
}

export function titleOf({ dataset, headline }: { dataset: string; headline: string }): string {
  return `${dataset}: ${headline}`;
}

export function recoveryTitle(dataset: string): string {
  return `Resolved: ${dataset} has recovered`;
}

export function aboutIncident(id: number, dataset: string): Pick<Message, "path" | "incidentId" | "dataset"> {
  return { path: incidentLink(id), incidentId: id, dataset };
}

function page({ kind, to }: Telling, incident: Incident, lead: Trouble, briefing: Briefing, now: number): Words {
  const symptoms = [...new Set([...to.untold, ...presentSymptoms(lead)])];
  const headline = kind === "worsened" ? headlineOf(to.untold) : incident.headline;
  const age = `Nobody has acknowledged it, ${formatDuration(now - incident.openedAt)} after it opened.`;
  const relapse = "It had recovered and failed again. While that goes on, only a recovery that holds is announced.";
  return {
    title: (kind === "reminder" ? "Reminder: " : "") + titleOf({ dataset: lead.name, headline }),
    sentences: [
      ...sentencesOf(symptoms),
      ...(kind === "reminder" ? [age] : []),
      ...(kind === "opened" && to.isFlapping ? [relapse] : []),
      ...briefing.evidence,
    ],
    firstStep: firstStepFor(symptoms, briefing.runbook)?.step,
    dashboards: briefing.dashboardsBelow([lead, ...to.own.filter(isFailing)]),
  };
}

function notice({ to }: Telling, incident: Incident, lead: Trouble, briefing: Briefing): Words {
  const failing = to.own.filter(isFailing);
  const first = to.further[0]?.trouble ?? failing[0] ?? lead;
  const further = to.further.flatMap(({ trouble, symptom }) => (trouble === first ? symptom : []));
  const affected = `${namesOf(failing)} ${failing.length > 1 ? "are" : "is"} affected by ${lead.name}`;
  const next = isFailing(lead)
    ? `${lead.owner ?? "Nobody"} owns it. You will hear when it is over, or if your data still fails after that.`
    : "It has recovered since, so build your data again.";
  return {
    title: further.length > 0 ? `${affected}, and now ${headlineOf(further)}` : affected,
    sentences: [
      `The likely cause is ${lead.name}: ${incident.because}`,
      next,
      `${first.name}: ${sentencesOf([...further, ...presentSymptoms(first)]).join(" ")}`,
      ...(failing.length > 1 ? [`In all, ${counted(failing.length, "dataset")} of yours fail.`] : []),
    ],
    dashboards: briefing.dashboardsBelow(failing),
  };
}

function endTitle({ name }: Trouble, { isRetired, retiredChecks }: Briefing): string {
  if (isRetired) return `Resolved: ${name} was retired while it failed`;
  if (retiredChecks.length === 0) return recoveryTitle(name);
  return `Resolved: ${formatList(retiredChecks)} of ${name} ${retiredChecks.length > 1 ? "were" : "was"} retired without passing`;
}

function recovery({ to }: Telling, incident: Incident, lead: Trouble, briefing: Briefing): Words {
  const others = to.troubles.filter(({ datasetId }) => datasetId !== lead.datasetId);
  const took = formatDuration(lead.changedAt - incident.openedAt);
  const followUp = "Link the check that would have caught it earlier, or say why there is none.";
  return {
    title: endTitle(lead, briefing),
    sentences: [
      `The incident lasted ${took}. What had broken: ${incident.because}`,
      ...(others.length > 0 ? [`It is over for ${namesOf(others)} too.`] : []),
      ...(incident.failing > 0 ? [`${counted(incident.failing, "dataset")} of other teams must still catch up.`] : []),
      ...(to.own.includes(lead) ? [followUp] : []),
    ],
  };
}

type Words = Pick<Message, "title" | "sentences" | "firstStep" | "dashboards">;

export function messageFor(
  telling: Telling,
  incident: Incident,
  lead: Trouble,
  briefing: Briefing,
  now: number,
): Message {
  const { kind } = telling;
  const word = kind === "resolved" ? recovery : kind === "affected" ? notice : page;
  return { kind, ...word(telling, incident, lead, briefing, now), ...aboutIncident(incident.id, lead.name) };
}
