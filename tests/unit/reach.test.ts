import fc from "fast-check";
import { expect, test } from "vitest";
import { hopsFrom, nearestFrom } from "@/lib/model/lineage";
import { reachOfAll } from "@/lib/model/reach";
import { searchAmong } from "@/lib/model/search-among";

function linksOf(edges) {
  const links = new Map();
  for (const [from, to] of edges) links.set(from, [...(links.get(from) ?? []), to]);
  return links;
}

function expectAgreement(edges, isConsumer, isCompared = (_node) => true) {
  const downstream = linksOf(edges);
  const reach = reachOfAll(downstream, linksOf(edges.map(([from, to]) => [to, from])), isConsumer);
  const nodes = [...new Set(edges.flat())];
  expect(reach.size).toBe(nodes.length);
  for (const node of nodes.filter(isCompared)) {
    const reached = [...hopsFrom(node, downstream).keys()];
    const consumers = reached.filter(isConsumer).length;
    expect(reach.get(node), `node ${node}`).toEqual({ consumers, datasets: reached.length - consumers });
  }
}

test("hops are the fewest, and a cycle does not bring the start back", () => {
  const links = linksOf([
    [1, 2],
    [2, 3],
    [3, 1],
    [1, 3],
    [3, 4],
  ]);
  expect([...hopsFrom(1, links)]).toEqual([
    [2, 1],
    [3, 1],
    [4, 2],
  ]);
  expect([...hopsFrom(1, links, 1).keys()]).toEqual([2, 3]);
});

test("the reach of every node is what a search from it finds, with cycles, loops and repeated edges", () => {
  const node = fc.nat(69);
  const graphs = fc.array(fc.tuple(node, node), { maxLength: 160, size: "max" });
  fc.assert(
    fc.property(graphs, (edges) => expectAgreement(edges, (id) => id % 5 === 0)),
    { seed: 7, numRuns: 300 },
  );
});

test("it holds when datasets and consumers each fill more than one block of 4,096", () => {
  const count = 9000;
  const strides = fc.sample(fc.integer({ min: -6, max: 40 }), { seed: 11, numRuns: 3 * count, unbiased: true });
  const edges = strides.map((stride, index) => [index % count, Math.abs((index % count) + stride)]);
  expectAgreement(
    edges,
    (id) => id % 2 === 0,
    (id) => id % 37 === 0,
  );
});

test("a chain of 20,000 does not overflow the stack", () => {
  const edges = Array.from({ length: 19_999 }, (_, index) => [index, index + 1]);
  const reach = reachOfAll(linksOf(edges), linksOf(edges.map(([from, to]) => [to, from])), (id) => id === 19_999);
  expect(reach.get(0)).toEqual({ datasets: 19_998, consumers: 1 });
  expect(reach.get(19_999)).toEqual({ datasets: 0, consumers: 0 });
});

test("a search among some nodes finds those that a search of the whole graph does, and again each time", () => {
  const node = fc.nat(29);
  const graphs = fc.array(fc.tuple(node, node), { maxLength: 50, size: "max" });
  const property = fc.property(graphs, fc.array(node, { maxLength: 12 }), (edges, ids) => {
    const links = { downstream: linksOf(edges), upstream: linksOf(edges.map(([from, to]) => [to, from])) };
    const items = ids.map((id) => ({ id }));
    const search = searchAmong(items, ({ id }) => id, links.upstream);
    for (const start of items) {
      for (const side of ["downstream", "upstream"] as const) {
        const hops = new Map([...hopsFrom(start.id, links[side]), [start.id, 0]]);
        const found = search(start, side);
        expect(new Set(found)).toEqual(new Set(items.filter(({ id }) => hops.has(id))));
        const distances = found.map(({ id }) => hops.get(id));
        expect(distances).toEqual(distances.toSorted((a, b) => a - b));
      }
    }
  });
  fc.assert(property, { seed: 3, numRuns: 200 });
});

test("a search that stops early gives the start of what a whole one gives", () => {
  const node = fc.nat(29);
  const graphs = fc.array(fc.tuple(node, node), { maxLength: 80, size: "max" });
  const isEven = (id) => id % 2 === 0;
  const property = fc.property(graphs, node, fc.nat(8), (edges, start, count) => {
    const links = linksOf(edges);
    const whole = [...hopsFrom(start, links)].filter(([id]) => isEven(id));
    expect(nearestFrom(start, links, count, isEven)).toEqual(whole.slice(0, count));
  });
  fc.assert(property, { seed: 5, numRuns: 200 });
});
