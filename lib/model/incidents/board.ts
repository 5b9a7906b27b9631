// The incidents that can still change, in memory. The rules edit a board, and a service stores the difference.
import { groupBy } from "@/lib/model/collections";
import type { Finding } from "./findings";
import type { EventKind } from "./vocabulary";

export interface Symptom extends Finding {
  since: number;
  cleared?: boolean;
}

/** That a team has heard of a trouble. */
export interface Told {
  team: string | null;
  /** The dataset's at the time. It differs from `team` when that is the fallback team. */
  owner: string | null;
  /** As the owner of the cause, and not only as affected. */
  paged: boolean;
  /** It has had a notice that names the cause. */
  noticed?: boolean;
  /** The symptoms that it knows of. */
  keys: string[];
  at: number;
}

export interface Subject {
  datasetId: number;
  name: string;
  owner: string | null;
  environment: string;
  sample: boolean;
}

/** The fields are described in `prisma/schema/incidents.prisma`. An id of 0 is not stored yet. */
export interface Trouble extends Subject {
  id: number;
  incident?: Incident;
  since: number;
  recoveredAt: number | null;
  changedAt: number;
  relapses: number;
  bond: string | null;
  symptoms: readonly Readonly<Symptom>[];
  told: readonly Readonly<Told>[];
}

export interface Incident {
  id: number;
  environment: string;
  sample: boolean;
  datasetId: number;
  headline: string;
  because: string;
  datasets: number;
  failing: number;
  historic: boolean;
  openedAt: number;
  resolvedAt: number | null;
  survivor?: Incident;
  acknowledgedAt: number | null;
  acknowledgedBy: string | null;
  assigneeId: number | null;
  stirredAt: number | null;
  dueAt: number | null;
  regroupAt: number | null;
  held: readonly string[];
}

export interface TimelineEntry {
  incident: Incident;
  at: number;
  kind: EventKind;
  text: string;
  actor?: string;
}

export interface Board {
  incidents: Incident[];
  troubles: Trouble[];
  /** Only those that are not stored yet. */
  entries: TimelineEntry[];
}

export function isFailing({ recoveredAt }: Trouble): boolean {
  return recoveredAt === null;
}

export function presentSymptoms({ symptoms }: Trouble): Symptom[] {
  return symptoms.filter(({ cleared }) => !cleared);
}

/** What is wrong with it, or else what was. */
export function tellingSymptoms(trouble: Trouble): readonly Symptom[] {
  return isFailing(trouble) ? presentSymptoms(trouble) : trouble.symptoms;
}

const SENTENCES_SHOWN = 4;

export function sentencesOf(symptoms: readonly Symptom[]): string[] {
  const sentences = [...new Set(symptoms.map(({ because }) => because))];
  const more = sentences.length - SENTENCES_SHOWN;
  return more > 1 ? [...sentences.slice(0, SENTENCES_SHOWN), `${more} more checks fail.`] : sentences;
}

export function membersOf({ troubles }: Board): Map<Incident | undefined, Trouble[]> {
  return groupBy(troubles, ({ incident }) => incident);
}

/** The trouble of the dataset that is the incident's likely cause. */
export function leadOf({ datasetId }: Pick<Incident, "datasetId">, members: Trouble[]): Trouble {
  const own = members.filter((trouble) => trouble.datasetId === datasetId);
  return (own.find(isFailing) ?? own.at(-1) ?? members[0]) as Trouble;
}

/** Has the alert policy look at it. */
export function stir(incident: Incident, now: number): void {
  incident.stirredAt ??= now;
  incident.dueAt = now;
}

export function forgetAcknowledgement(incident: Incident): void {
  incident.acknowledgedAt = null;
  incident.acknowledgedBy = null;
}
