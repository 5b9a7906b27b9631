// What people do to an incident. Each act is on its timeline and in the audit log.
import type { Actor } from "@/lib/model/actor";
import { SluiceError } from "@/lib/model/errors";
import { aboutIncident, titleOf } from "@/lib/model/incidents/messages";
import { ACKNOWLEDGED, describeFollowUp, type EventKind } from "@/lib/model/incidents/vocabulary";
import type { ById } from "@/lib/model/views/access";
import { DONE, type Done } from "@/lib/model/views/common";
import type { Assignment, FollowUp, NewComment } from "@/lib/model/views/incidents";
import type { Prisma } from "@/lib/platform/generated/sqlite/client";
import { type Transaction, transact } from "@/lib/platform/store/transaction";
import { followPages, queueAlerts } from "@/lib/services/alerts/outbox/queue";
import { audit } from "@/lib/services/audit";
import { authorise } from "@/lib/services/authorise";
import { loadDataset } from "@/lib/services/datasets/load";
import { RESPONDER_ROLES } from "./choices";
import { loadIncident, type NamedIncident, withMerged } from "./find";
import { settleIncidents } from "./settle";

interface Act {
  kind: EventKind;
  text: string;
  change?: Prisma.IncidentUpdateInput;
}

/** `work` gives nothing when there is nothing to change. */
async function respond(
  actor: Actor,
  id: number,
  verb: string,
  work: (incident: NamedIncident, tx: Transaction) => Promise<Act | undefined> | Act,
): Promise<Done> {
  authorise(actor, "editor");
  await settleIncidents();
  return transact(async (tx) => {
    const incident = await loadIncident(tx, actor, "editor", id);
    const act = await work(incident, tx);
    if (!act) return DONE;
    const { kind, text, change } = act;
    if (change) await tx.prisma.incident.update({ where: { id: incident.id }, data: change });
    await tx.prisma.incidentEvent.create({
      data: { incidentId: incident.id, at: tx.now, kind, actor: actor.name, text },
    });
    // A comment may quote anything, and the audit log must not.
    const detail = kind === "assigned" ? text : undefined;
    await audit(tx, actor, `incident.${verb}`, `incident ${incident.id} on ${incident.dataset}`, detail);
    return DONE;
  });
}

/** For PagerDuty and webhooks, which would otherwise go on escalating. */
async function announceAcknowledgement(tx: Transaction, actor: Actor, incident: NamedIncident): Promise<void> {
  const ids = await withMerged(tx, incident.id);
  if (!(await tx.prisma.alert.findFirst({ where: { incidentId: { in: ids } }, select: { id: true } }))) return;
  const message = {
    kind: "acknowledged" as const,
    title: titleOf(incident),
    sentences: [`${actor.name} acknowledged it.`],
    ...aboutIncident(incident.id, incident.dataset),
  };
  await queueAlerts(tx, [{ id: `incident-${incident.id}-acknowledged-${tx.revision}`, team: incident.owner, message }]);
  await followPages(tx, ids, message);
}

/** Stops the reminders. Whoever acknowledges an incident that has no assignee takes it. */
export function acknowledgeIncident(actor: Actor, { id }: ById): Promise<Done> {
  return respond(actor, id, "acknowledge", async (incident, tx) => {
    if (incident.acknowledgedAt !== null) return undefined;
    if (incident.resolvedAt !== null)
      throw new SluiceError("conflict", `Incident ${incident.id} is resolved, so there is nothing to acknowledge.`);
    await announceAcknowledgement(tx, actor, incident);
    return {
      kind: "acknowledged",
      text: ACKNOWLEDGED,
      change: {
        acknowledgedAt: tx.now,
        acknowledgedBy: actor.name,
        respondedAt: incident.respondedAt ?? tx.now,
        assigneeId: incident.assigneeId ?? actor.userId,
      },
    };
  });
}

export function assignIncident(actor: Actor, { id, assignee }: Assignment): Promise<Done> {
  return respond(actor, id, "assign", async (incident, tx) => {
    const assigneeId = assignee === "me" ? actor.userId : assignee;
    if (assigneeId === undefined) throw new SluiceError("invalid", 'assignee: this token has no user to be "me".');
    if (assigneeId === incident.assigneeId) return undefined;
    if (assigneeId === null) return { kind: "assigned", text: "Unassigned.", change: { assigneeId } };
    const user = await tx.prisma.user.findFirst({ where: { id: assigneeId, role: { in: RESPONDER_ROLES } } });
    if (!user)
      throw new SluiceError("invalid", `assignee: there is no user ${assigneeId} with the editor role or above.`);
    return { kind: "assigned", text: `Assigned to ${user.name}.`, change: { assigneeId } };
  });
}

export function commentOnIncident(actor: Actor, { id, text }: NewComment): Promise<Done> {
  return respond(actor, id, "comment", () => ({ kind: "comment", text }));
}

/** Takes it off the to-do list. A later follow-up replaces an earlier one. */
export function followUpIncident(actor: Actor, { id, check, dataset: name, reason }: FollowUp): Promise<Done> {
  return respond(actor, id, "followUp", async (incident, tx) => {
    const done = { followUpAt: tx.now, followUpBy: actor.name, followUpReason: reason ?? null };
    if (check === undefined) {
      if (reason === undefined)
        throw new SluiceError(
          "invalid",
          "Name the check that would have caught it, or give the reason why there is none.",
        );
      const change = { ...done, followUpDataset: null, followUpCheck: null };
      return { kind: "followUp", text: describeFollowUp(null, null, reason), change };
    }
    const { environment } = incident;
    const dataset = await loadDataset(tx, actor, "editor", { environment, name: name ?? incident.dataset });
    if (!(await tx.prisma.check.findFirst({ where: { datasetId: dataset.id, name: check } }))) {
      const advice = "Add it to the contract or the tool, run it once, and link it then.";
      throw new SluiceError("invalid", `${dataset.name} has no check named "${check}". ${advice}`);
    }
    return {
      kind: "followUp",
      text: describeFollowUp(check, dataset.name, reason ?? null),
      change: { ...done, followUpDataset: dataset.name, followUpCheck: check },
    };
  });
}
