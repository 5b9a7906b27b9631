import type { Links } from "./lineage";

export interface Reach {
  datasets: number;
  consumers: number;
}

/** Targets are counted this many at a time, which bounds memory on a very large graph. */
const BLOCK = 4096;
const WORDS = BLOCK / 32;

function countBits(word: number): number {
  const pairs = word - ((word >>> 1) & 0x55555555);
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

/** Depth-first finishing order: a node comes after all that it reaches, cycles apart. */
function finishingOrder(starts: Iterable<number>, links: Links): number[] {
  const order: number[] = [];
  const seen = new Set<number>();
  const stack: [node: number | undefined, next: Iterator<number>][] = [[undefined, starts[Symbol.iterator]()]];
  for (let top = stack.at(-1); top; top = stack.at(-1)) {
    const step = top[1].next();
    if (step.done) {
      if (top[0] !== undefined) order.push(top[0]);
      stack.pop();
    } else if (!seen.has(step.value)) {
      seen.add(step.value);
      stack.push([step.value, (links.get(step.value) ?? []).values()]);
    }
  }
  return order;
}

/** Groups of nodes that all reach each other (Kosaraju), each before the groups that it reaches. */
function cyclesOf(downstream: Links, upstream: Links): { groups: number[][]; groupOf: Map<number, number> } {
  const groups: number[][] = [];
  const groupOf = new Map<number, number>();
  for (const root of finishingOrder(downstream.keys(), downstream).reverse()) {
    if (groupOf.has(root)) continue;
    const members = [root];
    groupOf.set(root, groups.length);
    for (const member of members) {
      for (const other of upstream.get(member) ?? []) {
        if (groupOf.has(other)) continue;
        groupOf.set(other, groups.length);
        members.push(other);
      }
    }
    groups.push(members);
  }
  return { groups, groupOf };
}

/** How much is downstream of every node. Unions of bit sets take a fraction of the time of a search from each. */
export function reachOfAll(
  downstream: Links,
  upstream: Links,
  isConsumer: (node: number) => boolean,
): Map<number, Reach> {
  const { groups, groupOf } = cyclesOf(downstream, upstream);
  const below = groups.map((members) =>
    members.flatMap((node) => downstream.get(node) ?? []).map((node) => groupOf.get(node) ?? 0),
  );
  const totals = groups.map((): Reach => ({ datasets: 0, consumers: 0 }));
  const bits = new Int32Array(groups.length * WORDS);

  function countBlock(targets: number[], kind: keyof Reach): void {
    const words = Math.ceil(targets.length / 32);
    // Targets are in the order of their groups, and a group after the last of them reaches none.
    const last = groupOf.get(targets.at(-1) ?? 0) ?? 0;
    bits.fill(0, 0, (last + 1) * WORDS);
    targets.forEach((node, bit) => {
      (bits[(groupOf.get(node) ?? 0) * WORDS + (bit >>> 5)] as number) |= 1 << (bit & 31);
    });
    const reachesAny = new Uint8Array(groups.length);
    for (const node of targets) reachesAny[groupOf.get(node) ?? 0] = 1;
    for (let group = last; group >= 0; group--) {
      const own = group * WORDS;
      for (const other of below[group] ?? []) {
        if (!reachesAny[other]) continue;
        reachesAny[group] = 1;
        for (let word = 0; word < words; word++) (bits[own + word] as number) |= bits[other * WORDS + word] as number;
      }
      if (!reachesAny[group]) continue;
      let count = 0;
      for (let word = 0; word < words; word++) count += countBits(bits[own + word] as number);
      (totals[group] as Reach)[kind] += count;
    }
  }

  for (const kind of ["datasets", "consumers"] as const) {
    const targets = [...groupOf.keys()].filter((node) => isConsumer(node) === (kind === "consumers"));
    for (let first = 0; first < targets.length; first += BLOCK) countBlock(targets.slice(first, first + BLOCK), kind);
  }
  return new Map(
    Array.from(groupOf, ([node, group]) => {
      const { datasets, consumers } = totals[group] as Reach;
      return [node, isConsumer(node) ? { datasets, consumers: consumers - 1 } : { datasets: datasets - 1, consumers }];
    }),
  );
}

/** Most at stake first: people read consumers, so they outweigh any number of tables. */
export function byImpact(a: Reach, b: Reach): number {
  return b.consumers - a.consumers || b.datasets - a.datasets;
}
