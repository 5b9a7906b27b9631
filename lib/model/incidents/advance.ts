// From notes of datasets' faults to incidents and their timelines.
import { entryOf, groupBy } from "@/lib/model/collections";
import { formatDuration } from "@/lib/model/format";
import {
  type Board,
  forgetAcknowledgement,
  type Incident,
  isFailing,
  leadOf,
  membersOf,
  presentSymptoms,
  type Subject,
  type Symptom,
  sentencesOf,
  stir,
  type Trouble,
  tellingSymptoms,
} from "./board";
import { bondOf, type Reporter } from "./bonds";
import { type Finding, headlineOf, keyOf } from "./findings";
import type { Lineage } from "./group";
import { namesOf, regroup } from "./regroup";
import { TIMING } from "./vocabulary";

export interface Note extends Subject, Reporter {
  notedAt: number;
  at: number;
  since: number;
  /** All that alerts about the dataset now. */
  findings: Finding[];
}

/** What happened to troubles that were already in an incident: their fresh symptoms, or none for a recovery. */
type Happenings = Map<Trouble, Symptom[]>;

function hasNews({ symptoms }: Trouble): boolean {
  return symptoms.some(({ isNews }) => isNews);
}

function begin({ datasetId, name, owner, environment, sample, since, notedAt }: Note): Trouble {
  return {
    ...{ id: 0, datasetId, name, owner, environment, sample, since, changedAt: notedAt },
    ...{ recoveredAt: null, relapses: 0, bond: null, symptoms: [], told: [] },
  };
}

/** Gives the symptoms that have begun, come back or become news. */
function updateSymptoms(trouble: Trouble, findings: Finding[]): Symptom[] {
  const earlier = new Map(trouble.symptoms.map((symptom) => [keyOf(symptom), symptom]));
  const fresh: Symptom[] = [];
  const present = Array.from(groupBy(findings, keyOf).values(), (alike): Symptom => {
    const finding = alike[0] as Finding;
    const before = earlier.get(keyOf(finding));
    earlier.delete(keyOf(finding));
    const goesOn = before && !before.cleared;
    // History becomes news by a newer result, and never by growing older.
    const isNews = goesOn ? before.isNews || (finding.isNews && finding.at > before.at) : finding.isNews;
    const isFresh = !goesOn || isNews !== before.isNews;
    // Only the note that came with a result had its reconciliation's totals to hand.
    const { because } = finding.type === "failed" && before?.at === finding.at ? before : finding;
    const symptom = { ...finding, because, isNews, since: isFresh ? (finding.since ?? finding.at) : before.since };
    if (isFresh) fresh.push(symptom);
    return symptom;
  });
  trouble.symptoms = [...present, ...Array.from(earlier.values(), (symptom) => ({ ...symptom, cleared: true }))];
  return fresh;
}

/** Says whether it may belong to another incident now. */
function takeNote(trouble: Trouble, note: Note, happenings: Happenings): boolean {
  const before = presentSymptoms(trouble).length;
  const fresh = updateSymptoms(trouble, note.findings);
  const isOver = note.findings.length === 0;
  if (!isFailing(trouble)) {
    trouble.relapses += 1;
    if (trouble.told.length === 0 && trouble.incident?.datasetId === trouble.datasetId)
      forgetAcknowledgement(trouble.incident);
  }
  trouble.recoveredAt = isOver ? note.at : null;
  if (!isOver) trouble.since = Math.min(trouble.since, note.since);
  if (isOver || fresh.length > 0) {
    trouble.changedAt = note.notedAt;
    if (trouble.incident) happenings.set(trouble, isOver ? [] : [...(happenings.get(trouble) ?? []), ...fresh]);
  }
  const hasNewOwner = trouble.told.length > 0 && trouble.told.every(({ owner }) => owner !== trouble.owner);
  if (hasNewOwner && trouble.incident) stir(trouble.incident, note.notedAt);
  if (fresh.length > 0) trouble.bond = bondOf(note.findings, note);
  // Failing once more, after its cause has recovered, makes it a matter of its own.
  const isCatchingUp = trouble.incident?.regroupAt != null;
  return fresh.length > 0 || presentSymptoms(trouble).length !== before || isCatchingUp;
}

function record(board: Board, happenings: Happenings, now: number): void {
  for (const [incident, troubles] of groupBy(happenings.keys(), (trouble) => trouble.incident as Incident)) {
    const [recovered, worse] = [troubles.filter((each) => !isFailing(each)), troubles.filter(isFailing)];
    const [only] = worse;
    if (only) {
      const text =
        worse.length > 1
          ? `${namesOf(worse)} have new failures.`
          : `${only.name}: ${sentencesOf(happenings.get(only) ?? []).join(" ")}`;
      board.entries.push({ incident, at: now, kind: "failed", text });
    }
    if (recovered.length > 0)
      board.entries.push({
        incident,
        at: now,
        kind: "recovered",
        text: `Nothing fails on ${namesOf(recovered)} any more.`,
      });
    stir(incident, now);
  }
  happenings.clear();
}

function sumUp(board: Board, incident: Incident, members: Trouble[], now: number): void {
  const lead = leadOf(incident, members);
  const count = (troubles: Trouble[]): number => new Set(troubles.map(({ datasetId }) => datasetId)).size;
  incident.headline = headlineOf(tellingSymptoms(lead));
  incident.because = sentencesOf(tellingSymptoms(lead)).join(" ");
  incident.datasets = count(members);
  incident.failing = count(members.filter(isFailing));
  incident.historic = !members.some(hasNews);
  incident.regroupAt = incident.failing > 0 && !isFailing(lead) ? lead.changedAt + TIMING.catchUp : null;
  const isOver = incident.failing === 0;
  if (isOver === (incident.resolvedAt !== null)) return;
  incident.resolvedAt = isOver ? now : null;
  const text = isOver
    ? "Resolved: nothing in it fails any more."
    : `Opened again, as it came back within ${formatDuration(TIMING.relapseWithin)}.`;
  board.entries.push({ incident, at: now, kind: isOver ? "resolved" : "reopened", text });
  stir(incident, now);
}

/** Takes in one environment's notes, oldest first. `mustRegroup` is for when lineage or time has moved. */
export function advance(board: Board, notes: Note[], lineage: Lineage, now: number, mustRegroup = false): void {
  const troublesOf = groupBy(board.troubles, ({ datasetId }) => datasetId);
  const happenings: Happenings = new Map();
  let hasMoved = mustRegroup;
  function fit(): void {
    board.troubles = board.troubles.filter((trouble) => trouble.incident || isFailing(trouble));
    if (hasMoved) regroup(board, lineage, now);
    hasMoved = false;
    record(board, happenings, now);
    for (const [incident, members] of membersOf(board)) if (incident) sumUp(board, incident, members, now);
  }

  for (const note of notes) {
    const own = entryOf(troublesOf, note.datasetId, (): Trouble[] => []);
    const troubles = own.filter(isFailing);
    const last = own.at(-1);
    if (troubles.length === 0 && note.findings.length > 0) {
      const isRelapse = last?.incident && note.at - (last.recoveredAt ?? 0) <= TIMING.relapseWithin;
      const trouble = isRelapse ? last : begin(note);
      if (!isRelapse) for (const list of [own, board.troubles]) list.push(trouble);
      troubles.push(trouble);
    }
    // A short failure is still an incident. One that an import only passed through is dropped.
    if (note.findings.length === 0 && troubles.some((trouble) => !trouble.incident && hasNews(trouble))) fit();
    for (const trouble of troubles) if (takeNote(trouble, note, happenings)) hasMoved = true;
  }
  fit();
}
