import type { DigestItem } from "@/lib/model/alerts/digest";
import { compareText } from "@/lib/model/collections";
import { counted, formatAgo, formatDuration } from "@/lib/model/format";
import { routeOf } from "@/lib/model/incidents/policy";
import { incidentLink } from "@/lib/model/incidents/vocabulary";
import { datasetLink, quarantineLink } from "@/lib/model/links";
import { DEFAULT_ENVIRONMENT } from "@/lib/model/names";
import { AGEING_MS } from "@/lib/model/quarantine/ageing";
import { db } from "@/lib/platform/store/current";
import { type ListedEntry, readCatalog } from "@/lib/services/datasets/catalog";
import { findImportant } from "@/lib/services/datasets/importance";
import { listFollowUpsDue } from "@/lib/services/incidents/summaries";

async function flagged(datasets: ListedEntry[]): Promise<DigestItem[]> {
  const faulty = datasets.filter(({ faults }) => faults.length > 0);
  const important = await findImportant(
    db(),
    faulty.map(({ id }) => id),
  );
  const weight = ({ id, health }: ListedEntry): number => (health === "unhealthy" ? 2 : 0) + Number(important.has(id));
  faulty.sort((a, b) => weight(b) - weight(a) || compareText(a.name, b.name));
  return faulty.flatMap(({ id, name, owner, faults }) => {
    const sentences = faults
      .filter((fault) => routeOf(fault, important.has(id)) === "digest")
      .flatMap(({ undecided, check, because }) => (undecided ? `${check} has no verdict.` : (because ?? [])));
    if (sentences.length === 0) return [];
    return { topic: "flagged", owner, label: name, text: sentences.join(" "), path: datasetLink(name) };
  });
}

function ageing(datasets: ListedEntry[], now: number): DigestItem[] {
  const ageOf = ({ oldestPendingAt }: ListedEntry): number => now - (oldestPendingAt ?? now);
  const queues = datasets.filter((entry) => entry.pending > 0 && ageOf(entry) >= AGEING_MS);
  return queues
    .sort((a, b) => ageOf(b) - ageOf(a))
    .map((entry) => ({
      topic: "ageing",
      owner: entry.owner,
      label: entry.name,
      text: `${counted(entry.pending, "row is", "rows are")} pending, the oldest for ${formatDuration(ageOf(entry))}.`,
      path: quarantineLink(entry.name),
    }));
}

async function followUps(now: number): Promise<DigestItem[]> {
  const due = await listFollowUpsDue(db());
  return due.map(({ id, title, team, resolvedAt }) => ({
    topic: "followUp",
    owner: team,
    label: title,
    text: `Resolved ${formatAgo(resolvedAt, now)}. Link the check that would have caught it, or say why there is none.`,
    path: incidentLink(id),
  }));
}

/** All that belongs in some team's digest. */
export async function gatherDigestItems(now: number): Promise<DigestItem[]> {
  const datasets = (await readCatalog(DEFAULT_ENVIRONMENT)).datasets.filter(({ sample }) => !sample);
  return [...(await flagged(datasets)), ...ageing(datasets, now), ...(await followUps(now))];
}
