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
export type Links = ReadonlyMap<number, readonly number[]>;

/** All that can be reached from a node, once each, with the fewest hops. A cycle does not bring the start back. */
export function hopsFrom(start: number, links: Links, maxHops = Infinity): Map<number, number> {
  const hops = new Map([[start, 0]]);
  // A Map's iterator also visits what is added while it runs, which makes it the queue.
  for (const [node, distance] of hops) {
    if (distance >= maxHops) break;
    for (const next of links.get(node) ?? []) if (!hops.has(next)) hops.set(next, distance + 1);
  }
  hops.delete(start);
  return hops;
}
