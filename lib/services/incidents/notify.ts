import type { Alert } from "@/lib/model/alerts/message";
import { recipientOf } from "@/lib/model/alerts/routing";
import { groupBy } from "@/lib/model/collections";
import { type Incident, leadOf, membersOf, type Trouble } from "@/lib/model/incidents/board";
import type { Surroundings } from "@/lib/model/incidents/cases";
import { aboutIncident, type Briefing, messageFor, recoveryTitle } from "@/lib/model/incidents/messages";
import { type Telling, tell } from "@/lib/model/incidents/tell";
import { pacedFor } from "@/lib/platform/pace";
import { db } from "@/lib/platform/store/current";
import { idList } from "@/lib/platform/store/dialect";
import { sql } from "@/lib/platform/store/statement";
import { type Transaction, transact } from "@/lib/platform/store/transaction";
import { followPages, queueAlerts } from "@/lib/services/alerts/outbox/queue";
import { readRouting } from "@/lib/services/alerts/routing";
import { type Catalog, readCatalog } from "@/lib/services/datasets/catalog";
import { type Graph, readGraph } from "@/lib/services/lineage/graph";
import { findRunbook } from "@/lib/services/runbooks/find";
import { loadBoard, saveBoard } from "./board";
import { readEvidence } from "./evidence";
import { withMerged } from "./find";
import { reachedFrom } from "./impact";
import { findRetiredChecks } from "./retired-checks";
import { settleIncidents } from "./settle";
import { findSilences } from "./silences/find";

const INCIDENTS_PER_TRANSACTION = 10;
const SETTLE_EVERY_MS = 2000;

interface Estate {
  catalog: Catalog;
  graph: Graph;
}

async function readSurroundings(tx: Transaction, environment: string): Promise<Surroundings> {
  const routing = await readRouting(tx);
  const [last] = await tx.query<{ changedAt: number }>(sql`
    SELECT t."changedAt" FROM "Trouble" t CROSS JOIN "Incident" i
    WHERE t."recoveredAt" IS NULL AND i.id = t."incidentId" AND i.environment = ${environment}
    ORDER BY t."changedAt" DESC LIMIT 1`);
  return {
    silences: await findSilences(tx, environment, tx.now),
    recipientOf: (owner) => recipientOf(routing, owner) ?? owner,
    lastFailureAt: last?.changedAt ?? 0,
  };
}

async function alertsFor(
  tx: Transaction,
  { catalog, graph }: Estate,
  incident: Incident,
  members: Trouble[],
  tellings: Telling[],
): Promise<Alert[]> {
  const lead = leadOf(incident, members);
  const briefing: Briefing = {
    evidence: (await readEvidence(tx, lead, members, graph)).map(({ text }) => text),
    runbook: await findRunbook(tx, lead.datasetId),
    isRetired: catalog.byId.get(lead.datasetId)?.health === "retired",
    retiredChecks: await findRetiredChecks(tx, lead),
    dashboardsBelow: (troubles) => reachedFrom(troubles, catalog, graph).consumers.map(({ name }) => name),
  };
  return tellings.map((telling, position) => {
    const [first] = telling.to.own;
    return {
      // The record of having told is in the same transaction, so each id is made once.
      id: `incident-${incident.id}-${telling.kind}-${tx.revision}-${position}`,
      team: first ? first.owner : telling.to.team,
      message: messageFor(telling, incident, lead, briefing, tx.now),
    };
  });
}

/** A page may have gone out under an incident that was merged into this one, or for a dataset that has left it. */
async function closePages(tx: Transaction, incident: Incident, members: Trouble[]): Promise<void> {
  const { name } = leadOf(incident, members);
  const words = { title: recoveryTitle(name), sentences: [] };
  await followPages(tx, await withMerged(tx, incident.id), {
    kind: "resolved",
    ...words,
    ...aboutIncident(incident.id, name),
  });
}

async function notify(tx: Transaction, estate: Estate, ids: number[]): Promise<void> {
  // Asked again now that the store is held, since another replica may have been first.
  const board = await loadBoard(tx, sql`id IN ${idList(ids)} AND "dueAt" <= ${tx.now}`);
  const around = await readSurroundings(tx, estate.catalog.environment);
  const membersBy = membersOf(board);
  for (const incident of board.incidents) {
    const members = membersBy.get(incident) ?? [];
    const tellings = tell(board, incident, members, around, tx.now);
    if (tellings.length > 0) await queueAlerts(tx, await alertsFor(tx, estate, incident, members, tellings));
    const isClosed = incident.resolvedAt !== null && members.every(({ told }) => told.length === 0);
    if (isClosed && !incident.historic) await closePages(tx, incident, members);
  }
  await saveBoard(tx, board);
}

/** Puts each incident that is due before the alert policy. A message is queued with the record of having told. */
export async function notifyOfIncidents(stopping?: AbortSignal): Promise<void> {
  const politely = pacedFor(stopping);
  // Settling reads every live incident, which in a great outage takes long, so it is not done for each batch.
  for (let settleAt = 0; !stopping?.aborted; ) {
    if (performance.now() >= settleAt) {
      await settleIncidents(politely);
      settleAt = performance.now() + SETTLE_EVERY_MS;
    }
    const due = await db().query<{ id: number; environment: string }>(sql`
      SELECT id, environment FROM "Incident" WHERE "dueAt" <= ${Date.now()}
      ORDER BY "dueAt" LIMIT ${INCIDENTS_PER_TRANSACTION}`);
    for (const [environment, incidents] of groupBy(due, (incident) => incident.environment)) {
      const catalog = await readCatalog(environment);
      const estate = { catalog, graph: await readGraph(catalog) };
      const ids = incidents.map(({ id }) => id);
      await politely(() => transact((tx) => notify(tx, estate, ids)));
    }
    if (due.length < INCIDENTS_PER_TRANSACTION) return;
  }
}
