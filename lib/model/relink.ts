// A graph after some of its nodes have been given other edges, at the cost of what that touches.
import { entryOf } from "./collections";
import { hopsFrom, type Links } from "./lineage";
import { type Reach, reachOfAll } from "./reach";

/** Neighbours are in the order of their ids, and a node with none is left out. */
export interface Linked {
  downstream: Links;
  upstream: Links;
  /** Worked out when it is first wanted. */
  reach?: ReadonlyMap<number, Reach>;
}

export const NO_REACH: Reach = { datasets: 0, consumers: 0 };

/** Each node below a change costs two searches, and beyond these counting everything again is quicker. */
const MOST_BELOW = 64;

type IsConsumer = (node: number) => boolean;

export function reachIn(graph: Linked, isConsumer: IsConsumer): ReadonlyMap<number, Reach> {
  graph.reach ??= reachOfAll(graph.downstream, graph.upstream, isConsumer);
  return graph.reach;
}

/** Only what lies at or below the end of a changed edge can be reached from other nodes than before. */
function reachAfter(before: Linked, after: Linked, ends: Iterable<number>, isConsumer: IsConsumer): Linked["reach"] {
  if (!before.reach) return undefined;
  const below = new Set(ends);
  for (const node of below) {
    if (below.size > MOST_BELOW) return undefined;
    for (const { downstream } of [before, after]) for (const next of downstream.get(node) ?? []) below.add(next);
  }
  const reach = new Map(before.reach);
  for (const node of below) {
    const kind = isConsumer(node) ? "consumers" : "datasets";
    const [was, is] = [hopsFrom(node, before.upstream), hopsFrom(node, after.upstream)];
    const add = (source: number, step: number): void => {
      const counts = reach.get(source) ?? NO_REACH;
      reach.set(source, { ...counts, [kind]: counts[kind] + step });
    };
    for (const source of was.keys()) if (!is.has(source)) add(source, -1);
    for (const source of is.keys()) if (!was.has(source)) add(source, 1);
  }
  return reach;
}

function withLinks(links: Links, changed: Links): Links {
  const result = new Map(links);
  for (const [node, neighbours] of changed) {
    if (neighbours.length > 0)
      result.set(
        node,
        neighbours.toSorted((a, b) => a - b),
      );
    else result.delete(node);
  }
  return result;
}

/** `targets` gives some nodes all that is now directly downstream of them. With no change, `before` itself is given. */
export function relink(before: Linked, targets: Links, isConsumer: IsConsumer): Linked {
  const downstream = new Map<number, readonly number[]>();
  const upstream = new Map<number, number[]>();
  const sourcesOf = (node: number): number[] => entryOf(upstream, node, () => [...(before.upstream.get(node) ?? [])]);
  for (const [source, now] of targets) {
    const lost = new Set(before.downstream.get(source));
    const gained = now.filter((target) => !lost.delete(target));
    if (gained.length + lost.size > 0) downstream.set(source, now);
    for (const target of gained) sourcesOf(target).push(source);
    for (const target of lost) sourcesOf(target).splice(sourcesOf(target).indexOf(source), 1);
  }
  if (downstream.size === 0) return before;
  const after = {
    downstream: withLinks(before.downstream, downstream),
    upstream: withLinks(before.upstream, upstream),
  };
  return { ...after, reach: reachAfter(before, after, upstream.keys(), isConsumer) };
}
