import type { Actor } from "@/lib/model/actor";
import { compareText } from "@/lib/model/collections";
import {
  isFailing,
  leadOf,
  presentSymptoms,
  sentencesOf,
  type Trouble,
  tellingSymptoms,
} from "@/lib/model/incidents/board";
import { coversDataset } from "@/lib/model/incidents/silences";
import { isoTime, isoTimeOrNull } from "@/lib/model/time";
import type { ById } from "@/lib/model/views/access";
import type { IncidentMember, IncidentView, TimelineItem } from "@/lib/model/views/incidents";
import type { ConsumerType } from "@/lib/model/vocabulary";
import { db } from "@/lib/platform/store/current";
import { sql } from "@/lib/platform/store/statement";
import { listIncidentAlerts } from "@/lib/services/alerts/outbox/list";
import { authorise } from "@/lib/services/authorise";
import { readCatalog } from "@/lib/services/datasets/catalog";
import { readGraph } from "@/lib/services/lineage/graph";
import { readKeys } from "@/lib/services/lineage/keys";
import { findRunbookStep } from "@/lib/services/runbooks/find";
import { loadBoard } from "./board";
import { readEvidence } from "./evidence";
import { loadIncident, summaryOf, withMerged } from "./find";
import { reachedFrom } from "./impact";
import { settleIncidents } from "./settle";
import { findSilences, silenceView } from "./silences/find";

const MEMBERS_SHOWN = 1000;
const NEAREST_SHOWN = 10;
const OWN_ENTRIES_SHOWN = 200;

function membersOf(lead: Trouble, troubles: Trouble[]): IncidentMember[] {
  const rank = (trouble: Trouble): number => (trouble === lead ? 0 : isFailing(trouble) ? 1 : 2);
  const seen = new Set<number>();
  return troubles
    .toSorted((a, b) => rank(a) - rank(b) || a.since - b.since || compareText(a.name, b.name))
    .filter(({ datasetId }) => !seen.has(datasetId) && seen.add(datasetId))
    .slice(0, MEMBERS_SHOWN)
    .map((trouble) => ({
      name: trouble.name,
      owner: trouble.owner,
      isCause: trouble === lead,
      because: sentencesOf(tellingSymptoms(trouble)).join(" "),
      since: isoTime(trouble.since),
      recoveredAt: isoTimeOrNull(trouble.recoveredAt),
    }));
}

async function readTimeline(id: number): Promise<TimelineItem[]> {
  const entries = await db().query<Omit<TimelineItem, "at"> & { at: number }>(sql`
    SELECT id, at, kind, actor, text FROM "IncidentEvent"
    WHERE "incidentId" = ${id} AND (actor IS NOT NULL OR kind = 'opened' OR id IN (
      SELECT id FROM "IncidentEvent" WHERE "incidentId" = ${id} AND actor IS NULL ORDER BY id DESC LIMIT ${OWN_ENTRIES_SHOWN}))
    ORDER BY at, id`);
  return entries.map((entry) => ({ ...entry, at: isoTime(entry.at) }));
}

export async function readIncident(actor: Actor, input: ById): Promise<IncidentView> {
  authorise(actor, "viewer");
  await settleIncidents();
  const incident = await loadIncident(db(), actor, "viewer", input.id);
  const { troubles } = await loadBoard(db(), sql`id = ${incident.id}`);
  // It was merged between the two reads.
  if (troubles.length === 0) return readIncident(actor, input);
  const lead = leadOf(incident, troubles);
  const catalog = await readCatalog(incident.environment);
  const graph = await readGraph(catalog);
  const keyOf = await readKeys(catalog);
  const { consumers, datasets } = reachedFrom([lead, ...troubles], catalog, graph);
  const now = Date.now();
  const silences = await findSilences(db(), incident.environment, now);
  return {
    ...summaryOf(incident),
    evidence: await readEvidence(db(), lead, troubles, graph),
    firstStep: (await findRunbookStep(db(), lead.datasetId, presentSymptoms(lead))) ?? null,
    members: membersOf(lead, troubles),
    impact: {
      datasets: datasets.length,
      nearest: datasets.slice(0, NEAREST_SHOWN).map(({ name, owner }) => ({ name, owner })),
      owners: [...new Set([...consumers, ...datasets].flatMap(({ owner }) => owner ?? []))].sort(compareText),
      consumers: consumers.map((entry) => {
        const { name, type, owner } = entry;
        return { name, key: keyOf(entry), type: type as ConsumerType, owner };
      }),
    },
    timeline: await readTimeline(incident.id),
    alerts: await listIncidentAlerts(db(), await withMerged(db(), incident.id)),
    silences: silences.filter((silence) => coversDataset(silence, lead)).map((silence) => silenceView(silence, now)),
  };
}
