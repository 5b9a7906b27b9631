import type { Actor } from "@/lib/model/actor";
import { compareText, entryOf } from "@/lib/model/collections";
import { hopsFrom, type Side } from "@/lib/model/lineage";
import { byImpact } from "@/lib/model/reach";
import { isoTime } from "@/lib/model/time";
import type { Impact, ImpactItem, ImpactQuery, OwnerToTell } from "@/lib/model/views/lineage";
import { pageAt } from "@/lib/model/views/position";
import type { Entry } from "@/lib/services/datasets/catalog";
import { sortedEntries } from "@/lib/services/datasets/follow";
import { describeNode, findSubject, type Subject } from "./subject";

const EXAMPLES = 3;
const NEAREST_UNHEALTHY = 5;
const WIDE = 1 / 16;

interface Reached {
  entry: Entry;
  hops: number;
}

/** By hops, then by name. A wide impact takes its order from all names, which are kept sorted. */
async function reachedOn(side: Side, { entry: start, graph, catalog }: Subject): Promise<Reached[]> {
  const distances = hopsFrom(start.id, graph[side]);
  const compare = (a: Entry, b: Entry): number => compareText(a.name, b.name) || a.id - b.id;
  const byName =
    distances.size > WIDE * catalog.entries.length
      ? await sortedEntries(catalog, { key: "by name", includes: () => true, compare })
      : [...distances.keys()].flatMap((id) => catalog.byId.get(id) ?? []).sort(compare);
  const levels: Reached[][] = [];
  for (const entry of byName) {
    const hops = distances.get(entry.id);
    if (hops === undefined) continue;
    levels[hops] ??= [];
    levels[hops].push({ entry, hops });
  }
  // `flat` takes several times as long.
  return ([] as Reached[]).concat(...levels.filter(Boolean));
}

/** Most at stake first, and what nobody owns last. */
function ownersOf(reached: Reached[]): OwnerToTell[] {
  const owners = new Map<string | undefined, OwnerToTell>();
  for (const { entry } of reached) {
    const { owner, contact, type, name } = entry;
    const told = entryOf(
      owners,
      owner?.toLowerCase(),
      (): OwnerToTell => ({ owner, contacts: [], consumers: 0, datasets: 0, examples: [] }),
    );
    told[type === "dataset" ? "datasets" : "consumers"]++;
    if (contact && !told.contacts.includes(contact)) told.contacts.push(contact);
    if (told.examples.length < EXAMPLES) told.examples.push(name);
  }
  return [...owners.values()].sort((a, b) => Number(a.owner === null) - Number(b.owner === null) || byImpact(a, b));
}

/** All that is downstream, once each: consumers first, then by hops. */
export async function readImpact(actor: Actor, input: ImpactQuery): Promise<Impact> {
  const subject = await findSubject(actor, input);
  const toItem = ({ entry, hops }: Reached): ImpactItem => ({ ...describeNode(entry, subject.keyOf), hops });
  const downstream = await reachedOn("downstream", subject);
  const consumers = downstream.filter(({ entry }) => entry.type !== "dataset");
  const datasets = downstream.filter(({ entry }) => entry.type === "dataset");
  const affected = [...consumers, ...datasets];
  const { items, next } = pageAt(affected, input);
  const upstream = await reachedOn("upstream", subject);
  const unhealthy = upstream.filter(({ entry }) => entry.health === "unhealthy");
  const lapsedAt = subject.graph.lapsedAt.get(subject.entry.id);
  return {
    items: items.map(toItem),
    next,
    subject: describeNode(subject.entry, subject.keyOf),
    totals: { consumers: consumers.length, datasets: datasets.length },
    owners: ownersOf(affected),
    upstream: {
      datasets: upstream.length,
      unhealthy: unhealthy.length,
      nearestUnhealthy: unhealthy.slice(0, NEAREST_UNHEALTHY).map(toItem),
    },
    lapsedAt: lapsedAt === undefined ? null : isoTime(lapsedAt),
  };
}
