import { DAY } from "./time";

export const LAPSE_DAYS = 90;

/** When an edge that was observed, not declared, stops counting. */
export function lapsesAt(seenAt: number): number {
  return seenAt + LAPSE_DAYS * DAY;
}

export function hasLapsed(seenAt: number, now: number): boolean {
  return lapsesAt(seenAt) <= now;
}

/** Each node's neighbours in one direction. */
export type Links<Node = number> = ReadonlyMap<Node, readonly Node[]>;

export const SIDES = ["upstream", "downstream"] as const;
export type Side = (typeof SIDES)[number];

/** As a column's name: the source shapes every column of the output, as a join or filter does. */
export const EVERY_COLUMN = "*";

/** Searches nearest first, and ends before it would go on from the first node that `isLast` holds for. */
function search<Node>(
  start: Node,
  links: Links<Node>,
  isLast: (node: Node, hops: number) => boolean,
): Map<Node, number> {
  const hops = new Map([[start, 0]]);
  // A Map's iterator also visits what is added while it runs, which makes it the queue.
  for (const [node, distance] of hops) {
    if (isLast(node, distance)) break;
    for (const next of links.get(node) ?? []) if (!hops.has(next)) hops.set(next, distance + 1);
  }
  hops.delete(start);
  return hops;
}

/** All that can be reached from a node, once each, with the fewest hops. A cycle does not bring the start back. */
export function hopsFrom<Node>(start: Node, links: Links<Node>, maxHops = Infinity): Map<Node, number> {
  return search(start, links, (_, hops) => hops >= maxHops);
}

/** The first `count` of `hopsFrom` that are wanted. It searches no further than it must. */
export function nearestFrom<Node>(
  start: Node,
  links: Links<Node>,
  count: number,
  isWanted: (node: Node) => boolean,
): [node: Node, hops: number][] {
  const found: [Node, number][] = [];
  search(start, links, (node, hops) => {
    if (hops > 0 && isWanted(node)) found.push([node, hops]);
    return found.length >= count;
  });
  return found;
}
