import type { Actor, Permission } from "@/lib/model/actor";
import { SluiceError } from "@/lib/model/errors";
import { isoTime, isoTimeOrNull } from "@/lib/model/time";
import type { IncidentSummary } from "@/lib/model/views/incidents";
import type { Incident } from "@/lib/platform/generated/sqlite/client";
import type { Db } from "@/lib/platform/store/current";
import { literal, sql } from "@/lib/platform/store/statement";
import { authorise, authoriseIn } from "@/lib/services/authorise";

export type NamedIncident = Incident & { dataset: string; owner: string | null; assignee: string | null };

export const INCIDENTS = literal(
  `"Incident" i JOIN "Dataset" d ON d.id = i."datasetId" LEFT JOIN "User" u ON u.id = i."assigneeId"`,
);
export const NAMED_INCIDENTS = sql`SELECT i.*, d.name AS dataset, d.owner, u.name AS assignee FROM ${INCIDENTS}`;
export const NEEDS_FOLLOW_UP = literal(`i."resolvedAt" IS NOT NULL AND i."followUpAt" IS NULL AND NOT i.historic`);

/** Authorises. The id of an incident that was merged leads to the one that it is part of now. */
export async function loadIncident(db: Db, actor: Actor, permission: Permission, id: number): Promise<NamedIncident> {
  authorise(actor, permission);
  const [incident] = await db.query<NamedIncident>(sql`
    ${NAMED_INCIDENTS} WHERE i.id = (SELECT coalesce("mergedInto", id) FROM "Incident" WHERE id = ${id})`);
  if (!incident) throw new SluiceError("not_found", `There is no incident ${id}.`);
  authoriseIn(actor, permission, incident.environment);
  return incident;
}

export async function withMerged(db: Db, id: number): Promise<number[]> {
  const merged = await db.query<{ id: number }>(sql`SELECT id FROM "Incident" WHERE "mergedInto" = ${id}`);
  return [id, ...merged.map((incident) => incident.id)];
}

export function secondsAfter(start: number, end: number | null): number | null {
  return end === null ? null : Math.round((end - start) / 1000);
}

export function summaryOf(incident: NamedIncident): IncidentSummary {
  const { id, environment, dataset, owner, headline, because, datasets, failing, acknowledgedBy } = incident;
  const { openedAt, acknowledgedAt, resolvedAt, assigneeId, assignee, followUpAt } = incident;
  return {
    ...{ id, environment, sample: Boolean(incident.sample), dataset, owner },
    state: resolvedAt !== null ? "resolved" : acknowledgedAt === null ? "open" : "acknowledged",
    ...{ headline, because, datasets, failing, historic: Boolean(incident.historic) },
    openedAt: isoTime(openedAt),
    acknowledgedAt: isoTimeOrNull(acknowledgedAt),
    acknowledgedBy,
    resolvedAt: isoTimeOrNull(resolvedAt),
    secondsToAcknowledge: secondsAfter(openedAt, incident.respondedAt),
    secondsToResolve: secondsAfter(openedAt, resolvedAt),
    assignee: assigneeId === null || assignee === null ? null : { id: assigneeId, name: assignee },
    needsFollowUp: resolvedAt !== null && followUpAt === null && !incident.historic,
    followUp:
      followUpAt === null
        ? null
        : {
            at: isoTime(followUpAt),
            by: incident.followUpBy ?? "",
            dataset: incident.followUpDataset,
            check: incident.followUpCheck,
            reason: incident.followUpReason,
          },
  };
}
