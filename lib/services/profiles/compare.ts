// Which profile another is compared with, and the fault that follows.
import { rulesOf } from "@/lib/model/contract/rules";
import { maskProfile } from "@/lib/model/profile/mask";
import type { Profile } from "@/lib/model/profile/schema";
import type { ProfileView } from "@/lib/model/views/profiles";
import { type Drift, describeDrift, driftedColumns, judgeDrift } from "@/lib/monitors/drift/judge";
import type { Db } from "@/lib/platform/store/current";
import { findCurrent } from "@/lib/services/contracts/find";
import type { Changes } from "@/lib/services/health/changes";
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
  const load = async (stored: Stored): Promise<Profile> => maskProfile(await loadProfile(db, stored), cleared);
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

/** Judges the newest profile, and one that has changed, and raises or clears the dataset's fault. */
export async function settleDrift(changes: Changes, datasetId: number, changedId?: number): Promise<void> {
  const { tx } = changes;
  const history = await findProfiles(tx, datasetId);
  // An empty delivery says nothing of the columns, so it neither raises drift nor ends it.
  const newest = history.find(({ rows }) => rows > 0);
  for (const stored of history.filter((each) => each === newest || each.id === changedId).reverse()) {
    const drift = (await compareProfile(tx, history, stored)).against?.drift ?? { overall: [], segments: [] };
    const data = { because: describeDrift(drift), drifted: JSON.stringify(driftedColumns(drift)) };
    Object.assign(stored, await tx.prisma.profile.update({ where: { id: stored.id }, data }));
  }
  await setDrift(changes, datasetId, newest && !newest.accepted ? newest.because : null);
}
