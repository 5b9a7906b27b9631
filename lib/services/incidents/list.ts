import type { Actor } from "@/lib/model/actor";
import { compareNaturally } from "@/lib/model/collections";
import { NONE } from "@/lib/model/listing";
import { sameTeam } from "@/lib/model/names";
import { DAY } from "@/lib/model/time";
import type { InEnvironment } from "@/lib/model/views/common";
import type { Incidents, IncidentsQuery, IncidentTotals } from "@/lib/model/views/incidents";
import { median } from "@/lib/monitors/statistics";
import { readRows } from "@/lib/platform/store/bulk";
import { db } from "@/lib/platform/store/current";
import { contains, idList } from "@/lib/platform/store/dialect";
import { literal, NOTHING, type Statement, sql } from "@/lib/platform/store/statement";
import { authoriseIn } from "@/lib/services/authorise";
import { readCatalog } from "@/lib/services/datasets/catalog";
import { findDatasetId } from "@/lib/services/datasets/find";
import { INCIDENTS, NAMED_INCIDENTS, type NamedIncident, NEEDS_FOLLOW_UP, secondsAfter, summaryOf } from "./find";
import { settleIncidents } from "./settle";

const MEDIANS_OVER = 30 * DAY;

type Counts = Pick<IncidentTotals, "open" | "acknowledged" | "resolved" | "followUp">;
type Times = Pick<NamedIncident, "openedAt" | "respondedAt" | "resolvedAt">;

const STATES: Record<NonNullable<IncidentsQuery["state"]>, Statement> = {
  unresolved: literal(`i."resolvedAt" IS NULL`),
  open: literal(`i."resolvedAt" IS NULL AND i."acknowledgedAt" IS NULL`),
  acknowledged: literal(`i."resolvedAt" IS NULL AND i."acknowledgedAt" IS NOT NULL`),
  resolved: literal(`i."resolvedAt" IS NOT NULL`),
  followUp: NEEDS_FOLLOW_UP,
};

function holding(datasetIds: number[]): Statement {
  return sql`AND i.id IN (SELECT "incidentId" FROM "Trouble" WHERE "datasetId" IN ${idList(datasetIds)})`;
}

async function ownedBy(environment: string, owner: string): Promise<number[]> {
  const { entries } = await readCatalog(environment);
  return entries.filter((entry) => sameTeam(entry.owner ?? NONE, owner)).map(({ id }) => id);
}

function assignedTo(actor: Actor, assignee: string): Statement {
  if (assignee === NONE) return literal("AND u.id IS NULL");
  return sql`AND CAST(u.id AS text) = ${assignee === "me" ? String(actor.userId) : assignee}`;
}

async function filterOf(actor: Actor, environment: string, query: IncidentsQuery): Promise<Statement> {
  const { dataset, owner, assignee, search } = query;
  return sql`WHERE i.environment = ${environment} AND i."mergedInto" IS NULL
    ${dataset ? holding([await findDatasetId(db(), environment, dataset)]) : NOTHING}
    ${owner ? holding(await ownedBy(environment, owner)) : NOTHING}
    ${assignee ? assignedTo(actor, assignee) : NOTHING}
    ${search ? sql`AND ${contains(literal("d.name || ' ' || lower(i.headline)"), search.toLowerCase())}` : NOTHING}`;
}

function medianOf(values: (number | null)[]): number | null {
  const present = values.filter((value) => value !== null);
  return present.length > 0 ? median(present) : null;
}

async function readTotals(filter: Statement): Promise<IncidentTotals> {
  const count = (state: keyof Counts): Statement =>
    sql`count(CASE WHEN ${STATES[state]} THEN 1 END) AS ${literal(`"${state}"`)}`;
  const [counts] = await db().query<Counts>(sql`
    SELECT ${count("open")}, ${count("acknowledged")}, ${count("resolved")}, ${count("followUp")} FROM ${INCIDENTS} ${filter}`);
  const recent = await readRows<Times>(
    db(),
    ["openedAt", "respondedAt", "resolvedAt"],
    sql`FROM ${INCIDENTS} ${filter} AND NOT i.historic AND i."openedAt" >= ${Date.now() - MEDIANS_OVER}`,
  );
  return {
    ...(counts as Counts),
    medianSecondsToAcknowledge: medianOf(recent.map((each) => secondsAfter(each.openedAt, each.respondedAt))),
    medianSecondsToResolve: medianOf(recent.map((each) => secondsAfter(each.openedAt, each.resolvedAt))),
  };
}

/** Those that wait for an acknowledgement, then the other unresolved ones, then the rest. The newest first in each. */
export async function listIncidents(actor: Actor, query: IncidentsQuery): Promise<Incidents> {
  authoriseIn(actor, "viewer", query.environment);
  await settleIncidents();
  return glanceAtIncidents(actor, query);
}

/** The same as the job last left it, for pages that are about something else and should not wait. */
export async function glanceAtIncidents(actor: Actor, query: IncidentsQuery): Promise<Incidents> {
  const environment = authoriseIn(actor, "viewer", query.environment);
  const { state, limit, cursor } = query;
  const filter = await filterOf(actor, environment, query);
  const totals = await readTotals(filter);
  const unresolved = totals.open + totals.acknowledged;
  const total = state ? { ...totals, unresolved }[state] : unresolved + totals.resolved;
  const rows =
    cursor < total
      ? await db().query<NamedIncident>(sql`
          ${NAMED_INCIDENTS} ${filter} ${state ? sql`AND ${STATES[state]}` : NOTHING}
          ORDER BY CASE WHEN ${STATES.open} THEN 0 WHEN ${STATES.unresolved} THEN 1 ELSE 2 END, i."openedAt" DESC, i.id DESC
          LIMIT ${limit} OFFSET ${cursor}`)
      : [];
  return { items: rows.map(summaryOf), next: cursor + limit < total ? String(cursor + limit) : null, total, totals };
}

/** For the page's filter. */
export async function listIncidentOwners(actor: Actor, query: InEnvironment): Promise<string[]> {
  const { datasets } = await readCatalog(authoriseIn(actor, "viewer", query.environment));
  return [...new Set(datasets.map(({ owner }) => owner ?? NONE))].sort(compareNaturally);
}
