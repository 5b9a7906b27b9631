// Which failing datasets share a cause. It looks at the present alone, so the order of reports cannot matter.
import { compareText, groupBy, known } from "@/lib/model/collections";
import { hopsFrom, type Links } from "@/lib/model/lineage";
import type { Reach } from "@/lib/model/reach";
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

/** One symptom that it cannot account for makes the trouble its owner's own matter. */
function explains(cause: Trouble, effect: Trouble): boolean {
  const onsets = [cause.since, ...cause.symptoms.map(({ since }) => since)];
  const isBad = cause.symptoms.some(saysDataIsBad);
  const follows = (symptom: Symptom): boolean =>
    (isBad || !saysDataIsBad(symptom) || isSilence(symptom)) &&
    onsets.some(
      (at) => symptom.since >= at - TIMING.effectBeforeCause && symptom.since <= at + TIMING.effectAfterCause,
    );
  return cause.sample === effect.sample && withoutEchoes(presentSymptoms(effect)).every(follows);
}

function onsetOf(trouble: Trouble): number {
  return presentSymptoms(trouble).reduce((first, { since }) => Math.min(first, since), Infinity);
}

function byOnset(a: Trouble, b: Trouble): number {
  return onsetOf(a) - onsetOf(b) || compareText(a.name, b.name);
}

/** Each failing dataset that nothing upstream explains, with all that it explains, directly or through one another. */
export function groupByLineage(failing: Trouble[], { downstream, upstream, reachOf }: Lineage): Group[] {
  const reach = ({ datasetId }: Trouble): number => reachOf(datasetId).datasets + reachOf(datasetId).consumers;
  // A dataset reaches more than anything below it, so this puts causes before their effects.
  const byPrecedence = (a: Trouble, b: Trouble): number => reach(b) - reach(a) || byOnset(a, b);
  const byDataset = groupBy(failing, ({ datasetId }) => datasetId);
  // Its own id too: two datasets that were merged bring a trouble each.
  const reachedFrom = ({ datasetId }: Trouble, links: Links): Trouble[] =>
    [datasetId, ...hopsFrom(datasetId, links).keys()].flatMap((id) => byDataset.get(id) ?? []);
  const groupOf = new Map<Trouble, Group>();
  const passedOver = new Set<Trouble>();
  function join(group: Group, effect: Trouble): void {
    group.push(effect);
    groupOf.set(effect, group);
  }

  // One search down from a cause places nearly all of its effects. Only the rest each search upwards.
  for (const trouble of failing.toSorted(byPrecedence)) {
    if (groupOf.has(trouble)) continue;
    const above = passedOver.has(trouble) ? reachedFrom(trouble, upstream) : [];
    const [between] = above.filter((other) => groupOf.has(other) && explains(other, trouble)).sort(byPrecedence);
    if (between) {
      join(known(groupOf, between), trouble);
      continue;
    }
    const group: Group = [trouble];
    groupOf.set(trouble, group);
    for (const effect of reachedFrom(trouble, downstream).filter((other) => !groupOf.has(other))) {
      if (explains(trouble, effect)) join(group, effect);
      else passedOver.add(effect);
    }
  }
  return [...new Set(groupOf.values())];
}

/** Joins the groups whose leads have one bond. The earliest leads them. */
export function joinBonded(groups: Group[]): Group[] {
  const joined: Group[] = [];
  const latest = new Map<string, { group: Group; onset: number }>();
  for (const group of groups.toSorted(([a], [b]) => byOnset(a, b))) {
    const [lead] = group;
    const key = `${lead.sample} ${lead.bond}`;
    const onset = onsetOf(lead);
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
