// Fits incidents to the groups of failing datasets: opens, re-roots, merges and splits them.
import { groupBy, known } from "@/lib/model/collections";
import { counted, formatList } from "@/lib/model/format";
import { sameTeam } from "@/lib/model/names";
import {
  type Board,
  forgetAcknowledgement,
  type Incident,
  isFailing,
  leadOf,
  membersOf,
  presentSymptoms,
  sentencesOf,
  stir,
  type Trouble,
} from "./board";
import { describeBond, outlastingBond } from "./bonds";
import { type Group, groupByLineage, joinBonded, type Lineage, saysDataIsBad } from "./group";
import { TIMING } from "./vocabulary";

type Leads = Map<Incident, Trouble>;

export function namesOf(troubles: Trouble[]): string {
  return formatList([...new Set(troubles.map(({ name }) => name))].sort());
}

/** Its cause has recovered, and it has not had the chance to yet. */
function isCatchingUp(trouble: Trouble, cause: Trouble, now: number): boolean {
  const hasFailedSince = presentSymptoms(trouble).some(({ at }) => at > (cause.recoveredAt ?? Infinity));
  return !hasFailedSince && now < cause.changedAt + TIMING.catchUp;
}

function open(board: Board, [lead]: Group, lineage: Lineage, now: number): Incident {
  const { environment, sample, datasetId, name, bond } = lead;
  const incident: Incident = {
    ...{ id: 0, environment, sample, datasetId, openedAt: now, resolvedAt: null, held: [] },
    ...{ headline: "", because: "", datasets: 0, failing: 0, historic: true },
    ...{ acknowledgedAt: null, acknowledgedBy: null, assigneeId: null, stirredAt: null, dueAt: null, regroupAt: null },
  };
  board.incidents.push(incident);
  const text = [`${name}:`, ...sentencesOf(presentSymptoms(lead)), describeBond(bond, 1)].filter(Boolean).join(" ");
  board.entries.push({ incident, at: now, kind: "opened", text });
  if (presentSymptoms(lead).some((symptom) => saysDataIsBad(symptom) && !symptom.learned)) {
    const { datasets } = lineage.reachOf(datasetId);
    const below = datasets > 0 ? ` and ${counted(datasets, "dataset")} downstream` : "";
    board.entries.push({ incident, at: now, kind: "gate", text: `This closes the gate for ${name}${below}.` });
  }
  return incident;
}

function reroot(board: Board, incident: Incident, from: Trouble, to: Trouble, now: number): void {
  incident.datasetId = to.datasetId;
  // One team's acknowledgement must not stop another's reminders.
  if (!sameTeam(from.owner ?? "", to.owner ?? "")) forgetAcknowledgement(incident);
  const sentences = sentencesOf(presentSymptoms(to)).join(" ");
  const text = `The likely cause is now ${to.name}, and no longer ${from.name}. ${sentences}`;
  board.entries.push({ incident, at: now, kind: "cause", text });
}

/** The incidents whose likely cause is in this group. */
function ledBy(group: Group, leads: Leads): Incident[] {
  return group.flatMap((trouble) =>
    trouble.incident && leads.get(trouble.incident) === trouble ? trouble.incident : [],
  );
}

/** The lead's own incident, or else the oldest of those that it explains, so that links already sent stay good. */
function incidentFor(board: Board, group: Group, leads: Leads, lineage: Lineage, now: number): Incident {
  const [lead] = group;
  const led = ledBy(group, leads);
  if (lead.incident && led.includes(lead.incident)) return lead.incident;
  const [oldest] = led.sort((a, b) => a.openedAt - b.openedAt || a.id - b.id);
  if (oldest) {
    reroot(board, oldest, known(leads, oldest), lead, now);
    return oldest;
  }
  // What has split off is a new matter, and its owner is paged for it.
  for (const trouble of group) trouble.told = trouble.told.map((told) => ({ ...told, paged: false }));
  return open(board, group, lineage, now);
}

function absorb(survivor: Incident, merged: Incident, now: number): void {
  Object.assign(merged, { survivor, resolvedAt: now, stirredAt: null, dueAt: null, regroupAt: null });
  survivor.assigneeId ??= merged.assigneeId;
}

function place(board: Board, incident: Incident, group: Trouble[], now: number): void {
  const moved = group.filter((trouble) => trouble.incident !== incident);
  if (moved.length === 0) return;
  for (const [former, leavers] of groupBy(moved, (trouble) => trouble.incident)) {
    if (!former || former.survivor || former.resolvedAt !== null) continue;
    const text = `${namesOf(leavers)} went to another incident, as this cause does not account for it.`;
    board.entries.push({ incident: former, at: now, kind: "left", text });
    stir(former, now);
  }
  const joined = moved.filter(({ datasetId }) => datasetId !== incident.datasetId);
  const merged = new Set(joined.filter((trouble) => trouble.incident?.survivor).map((trouble) => trouble.incident));
  if (joined.length > 0) {
    const merger = merged.size > 0 ? ` ${counted(merged.size, "incident was", "incidents were")} merged into it.` : "";
    board.entries.push({ incident, at: now, kind: "joined", text: `${namesOf(joined)} joined the incident.${merger}` });
  }
  for (const trouble of moved) trouble.incident = incident;
  stir(incident, now);
}

export function regroup(board: Board, lineage: Lineage, now: number): void {
  const leads: Leads = new Map();
  for (const [incident, members] of membersOf(board)) if (incident) leads.set(incident, leadOf(incident, members));

  const placings: [Incident, Group][] = [];
  const free: Group[] = [];
  for (const group of groupByLineage(board.troubles.filter(isFailing), lineage)) {
    const [top] = group;
    const cause = top.incident && leads.get(top.incident);
    if (!top.incident || !cause || isFailing(cause)) free.push(group);
    else if (isCatchingUp(top, cause, now)) placings.push([top.incident, group]);
    else {
      top.bond = outlastingBond(top.incident.id, top.owner);
      free.push(group);
    }
  }
  for (const group of joinBonded(free)) placings.push([incidentFor(board, group, leads, lineage, now), group]);
  for (const [incident, group] of placings)
    for (const other of ledBy(group, leads)) if (other !== incident) absorb(incident, other, now);
  for (const [incident, group] of placings) place(board, incident, group, now);
  // Those that had recovered follow an incident that is merged away.
  for (const trouble of board.troubles) trouble.incident = trouble.incident?.survivor ?? trouble.incident;
}
