import fc from "fast-check";
import { expect, test } from "vitest";
import { reachOfAll } from "@/lib/model/reach";
import { NO_REACH, reachIn, relink } from "@/lib/model/relink";
import { resorted, turnoverOf } from "@/lib/model/sorted";

const NODES = Array.from({ length: 12 }, (_, id) => id);
const node = fc.constantFrom(...NODES);
const isConsumer = (id) => id % 4 === 3;

test("a graph that is changed bit by bit has the edges and reach of one that is built whole", () => {
  const change = fc.array(fc.tuple(node, fc.uniqueArray(node, { maxLength: 3 })), { maxLength: 4 });
  fc.assert(
    fc.property(fc.array(change), (changes) => {
      const edges = new Map<number, number[]>();
      let graph = { downstream: new Map(), upstream: new Map() };
      for (const pairs of changes) {
        const targets = new Map(pairs.map(([from, to]) => [from, to.filter((id) => id !== from)]));
        for (const [from, to] of targets) edges.set(from, to);
        graph = relink(graph, targets, isConsumer);
        const linksOf = (linked) =>
          new Map(NODES.map((a) => [a, NODES.filter((b) => linked(a, b))]).filter(([, to]) => to.length > 0));
        const downstream = linksOf((a, b) => edges.get(a)?.includes(b));
        const upstream = linksOf((a, b) => edges.get(b)?.includes(a));
        expect([graph.downstream, graph.upstream]).toEqual([downstream, upstream]);
        const counts = (reach) => NODES.map((id) => reach.get(id) ?? NO_REACH);
        expect(counts(reachIn(graph, isConsumer))).toEqual(counts(reachOfAll(downstream, upstream, isConsumer)));
      }
    }),
  );
});

test("a list that is kept in order equals one that is sorted afresh", () => {
  const compare = (a, b) => a.value - b.value || a.id - b.id;
  const change = fc.array(fc.tuple(fc.nat(70), fc.nat(5)), { maxLength: 8 });
  fc.assert(
    fc.property(fc.array(change), (changes) => {
      let items = Array.from({ length: 60 }, (_, id) => ({ id, value: id % 5 }));
      let sorted = items.toSorted(compare);
      for (const pairs of changes) {
        const next = items.slice();
        for (const [place, value] of pairs) {
          const id = Math.min(place, next.length);
          next[id] = { id, value };
        }
        sorted = resorted(sorted, turnoverOf(items, next), compare);
        items = next;
        expect(sorted).toEqual(items.toSorted(compare));
      }
    }),
  );
});
