import { entryOf } from "./collections";
import type { Links, Side } from "./lineage";

interface Node<Item> extends Record<Side, Node<Item>[]> {
  items: Item[];
  lastSearch: number;
}

/**
 * For many searches that look only for some items, each on a node. A search gives those on its own node, then the
 * others nearest first. It walks only the items' ancestors, since no other node can lie between two of them.
 */
export function searchAmong<Item>(
  items: Item[],
  idOf: (item: Item) => number,
  upstream: Links,
): (start: Item, side: Side) => Item[] {
  const nodes = new Map<number, Node<Item>>();
  const nodeOf = (id: number): Node<Item> =>
    entryOf(nodes, id, (): Node<Item> => ({ items: [], upstream: [], downstream: [], lastSearch: 0 }));
  for (const item of items) nodeOf(idOf(item)).items.push(item);
  for (const [id, node] of nodes) node.upstream = (upstream.get(id) ?? []).map(nodeOf);
  for (const [, node] of [...nodes].sort(([a], [b]) => a - b))
    for (const above of node.upstream) above.downstream.push(node);
  let searches = 0;
  return (start, side) => {
    const search = ++searches;
    const queue = [Object.assign(nodeOf(idOf(start)), { lastSearch: search })];
    const found: Item[] = [];
    for (const node of queue) {
      for (const item of node.items) found.push(item);
      for (const next of node[side]) {
        if (next.lastSearch !== search) queue.push(next);
        next.lastSearch = search;
      }
    }
    return found;
  };
}
