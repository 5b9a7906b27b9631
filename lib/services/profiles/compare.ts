// Which profile another is compared with, and the fault that follows.
import { setImmediate as nextTurn } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { rulesOf } from "@/lib/model/contract/rules";
import { maskProfile } from "@/lib/model/profile/mask";
import type { Profile } from "@/lib/model/profile/schema";
import type { ProfileView } from "@/lib/model/views/profiles";
import { type Drift, describeDrift, driftedColumns, judgeDrift } from "@/lib/monitors/drift/judge";
import { type Db, db } from "@/lib/platform/store/current";
import { findCurrent } from "@/lib/services/contracts/find";
import type { Changes } from "@/lib/services/health/changes";
import { changeDatasets } from "@/lib/services/health/refresh";
import { setDrift } from "@/lib/services/monitors/drift";
import { findCleared, findProfiles, loadProfile, type Stored } from "./stored";

export interface Against {
  stored: Stored;
  why: NonNullable<ProfileView["baseline"]>["why"];
  baseline: Profile;
  drift: Drift;
}

export interface Comparison {
  profile: Profile;
  cleared: Set<string>;
  against?: Against;
}

async function findKeys(db: Db, datasetId: number): Promise<Set<string>> {
  const contract = (await findCurrent(db, datasetId))?.contract;
  return new Set((contract ? rulesOf(contract) : []).flatMap((rule) => (rule.test === "unique" && rule.column) || []));
}

/** `history` is newest first. */
export async function compareProfile(db: Db, history: Stored[], subject: Stored, chosen?: Stored): Promise<Comparison> {
  const cleared = await findCleared(db, subject.datasetId);
  const keys = await findKeys(db, subject.datasetId);
  const load = async (stored: Stored): Promise<Profile> => {
    const loaded = await loadProfile(db, stored);
    // The SQLite driver never yields, so requests would wait for every reading and comparison together.
    await nextTurn();
    return maskProfile(loaded, cleared);
  };
  const profile = await load(subject);
  const compareWith = async (stored: Stored, why: Against["why"]): Promise<Comparison & { against: Against }> => {
    const baseline = await load(stored);
    return { profile, cleared, against: { stored, why, baseline, drift: judgeDrift(baseline, profile, keys) } };
  };
  if (chosen) return compareWith(chosen, "chosen");

  const earlier = history.slice(history.indexOf(subject) + 1).filter(({ rows }) => rows > 0);
  const pinned = earlier.find((each) => each.pinned);
  if (pinned) return compareWith(pinned, "pinned");
  const [previous, beforeIt] = earlier;
  if (!previous) return { profile, cleared };
  const usual = await compareWith(previous, "previous");
  const isSteady = ({ against }: typeof usual): boolean => driftedColumns(against.drift).length === 0;
  if (isSteady(usual) || !beforeIt || previous.because === null || previous.accepted) return usual;
  // The day after a bad delivery differs from it too, and is no second fault.
  const recovered = await compareWith(beforeIt, "beforeDrift");
  return isSteady(recovered) ? recovered : usual;
}

/** An empty delivery says nothing of the columns, so it neither raises drift nor ends it. */
function newestIn(history: Stored[]): Stored | undefined {
  return history.find(({ rows }) => rows > 0);
}

/** The history with new verdicts on the newest profile, and on one that has changed. */
async function judgeHistory(db: Db, history: Stored[], changedId?: number): Promise<Stored[]> {
  const judged = [...history];
  for (const [position, stored] of [...history.entries()].reverse()) {
    if (stored !== newestIn(history) && stored.id !== changedId) continue;
    const drift = (await compareProfile(db, judged, stored)).against?.drift ?? { overall: [], segments: [] };
    judged[position] = { ...stored, because: describeDrift(drift), drifted: JSON.stringify(driftedColumns(drift)) };
  }
  return judged;
}

async function storeVerdicts(changes: Changes, datasetId: number, history: Stored[], judged: Stored[]): Promise<void> {
  for (const { id, because, drifted } of judged.filter((each) => !history.includes(each)))
    await changes.tx.prisma.profile.update({ where: { id }, data: { because, drifted } });
  const newest = newestIn(judged);
  await setDrift(changes, datasetId, newest && !newest.accepted ? newest.because : null);
}

/** Judges the newest profile, and raises or clears the dataset's fault. */
export async function settleDrift(changes: Changes, datasetId: number): Promise<void> {
  const history = await findProfiles(changes.tx, datasetId);
  await storeVerdicts(changes, datasetId, history, await judgeHistory(changes.tx, history));
}

/** The same, without holding the store while wide profiles are compared. It starts again if they change meanwhile. */
export async function settleDriftApart(datasetId: number, changedId?: number): Promise<void> {
  const history = await findProfiles(db(), datasetId);
  const judged = await judgeHistory(db(), history, changedId);
  const isSettled = await changeDatasets(async (changes) => {
    const isCurrent = isDeepStrictEqual(await findProfiles(changes.tx, datasetId), history);
    if (isCurrent) await storeVerdicts(changes, datasetId, history, judged);
    return isCurrent;
  });
  if (!isSettled) await settleDriftApart(datasetId, changedId);
}
