// Which failing datasets share a cause. It looks at the present alone, so the order of reports cannot matter.
import { compareText } from "@/lib/model/collections";
import type { Links } from "@/lib/model/lineage";
import type { Reach } from "@/lib/model/reach";
import { searchAmong } from "@/lib/model/search-among";
import { presentSymptoms, type Symptom, type Trouble } from "./board";
import { slackOf } from "./bonds";
import { isSilence, withoutEchoes } from "./findings";
import { TIMING } from "./vocabulary";

export interface Lineage {
  downstream: Links;
  upstream: Links;
  reachOf(id: number): Reach;
}

/** The first is the likely cause of the rest. */
export type Group = [lead: Trouble, ...effects: Trouble[]];

export function saysDataIsBad({ type }: Symptom): boolean {
  return type !== "broken" && type !== "overdue";
}

function onsetOf(trouble: Trouble): number {
  return presentSymptoms(trouble).reduce((first, { since }) => Math.min(first, since), Infinity);
}

interface Timed {
  trouble: Trouble;
  onset: number;
}

function byOnset(a: Timed, b: Timed): number {
  return a.onset - b.onset || compareText(a.trouble.name, b.trouble.name);
}

/** A failing dataset, with what is asked of it again and again. */
interface Suspect extends Timed {
  reach: number;
  onsets: number[];
  isBad: boolean;
  /** What a cause would have to account for. */
  unexplained: Symptom[];
  group: Group | undefined;
  isPassedOver: boolean;
}

function suspectOf(trouble: Trouble, { reachOf }: Lineage): Suspect {
  const { datasets, consumers } = reachOf(trouble.datasetId);
  return {
    trouble,
    onset: onsetOf(trouble),
    reach: datasets + consumers,
    onsets: [trouble.since, ...trouble.symptoms.map(({ since }) => since)],
    isBad: trouble.symptoms.some(saysDataIsBad),
    unexplained: withoutEchoes(presentSymptoms(trouble)),
    group: undefined,
    isPassedOver: false,
  };
}

/** One symptom that it cannot account for makes the trouble its owner's own matter. */
function explains({ trouble, onsets, isBad }: Suspect, effect: Suspect): boolean {
  const follows = (symptom: Symptom): boolean =>
    (isBad || !saysDataIsBad(symptom) || isSilence(symptom)) &&
    onsets.some(
      (at) => symptom.since >= at - TIMING.effectBeforeCause && symptom.since <= at + TIMING.effectAfterCause,
    );
  return trouble.sample === effect.trouble.sample && effect.unexplained.every(follows);
}

/** A dataset reaches more than anything below it, so this puts causes before their effects. */
function byPrecedence(a: Suspect, b: Suspect): number {
  return b.reach - a.reach || byOnset(a, b);
}

/** Each failing dataset that nothing upstream explains, with all that it explains, directly or through one another. */
export function groupByLineage(failing: Trouble[], lineage: Lineage): Group[] {
  const suspects = failing.map((trouble) => suspectOf(trouble, lineage));
  const reachedFrom = searchAmong(suspects, ({ trouble }) => trouble.datasetId, lineage.upstream);
  const groups: Group[] = [];
  function join(group: Group, effect: Suspect): void {
    group.push(effect.trouble);
    effect.group = group;
  }

  // One search down from a cause places nearly all of its effects. Only the rest each search upwards.
  for (const suspect of suspects.toSorted(byPrecedence)) {
    if (suspect.group) continue;
    const above = suspect.isPassedOver ? reachedFrom(suspect, "upstream") : [];
    const [between] = above.filter((other) => other.group && explains(other, suspect)).sort(byPrecedence);
    if (between?.group) {
      join(between.group, suspect);
      continue;
    }
    const group: Group = [suspect.trouble];
    suspect.group = group;
    groups.push(group);
    for (const effect of reachedFrom(suspect, "downstream")) {
      if (effect.group) continue;
      if (explains(suspect, effect)) join(group, effect);
      else effect.isPassedOver = true;
    }
  }
  return groups;
}

/** Joins the groups whose leads have one bond. The earliest leads them. */
export function joinBonded(groups: Group[]): Group[] {
  const joined: Group[] = [];
  const latest = new Map<string, { group: Group; onset: number }>();
  const timed = groups.map((group) => ({ group, trouble: group[0], onset: onsetOf(group[0]) }));
  for (const { group, trouble: lead, onset } of timed.sort(byOnset)) {
    const key = `${lead.sample} ${lead.bond}`;
    const last = latest.get(key);
    if (lead.bond !== null && last && onset - last.onset <= slackOf(lead.bond)) {
      for (const trouble of group) last.group.push(trouble);
      last.onset = onset;
    } else {
      joined.push(group);
      latest.set(key, { group, onset });
    }
  }
  return joined;
}
