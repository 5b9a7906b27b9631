// Chooses the part of a large graph that is worth drawing.
import { hopsFrom, type Links, type Side } from "./lineage";

export const DEFAULT_DEPTH = 5;
/** Nodes drawn on each side before any stub is opened, and at any one distance. */
const PER_SIDE = 24;
const PER_HOP = 8;
/** Nodes that opening a stub adds, and the stubs that may be open. */
export const PER_EXPANSION = 8;
export const MOST_EXPANSIONS = 20;

export interface Surroundings<Node> extends Record<Side, Links<Node>> {
  centre: Node;
  isUnhealthy(node: Node): boolean;
  isConsumer(node: Node): boolean;
  /** Breaks ties: more is drawn sooner. */
  weightOf(node: Node): number;
}

export interface Framing {
  sides: readonly Side[];
  depth: number;
  /** The `stubOf` of each stub that was opened, in order, and once for each time. */
  expanded: string[];
}

export interface Neighbourhood<Node> {
  /** The centre first, and each other node after one that links it to the centre. */
  nodes: Node[];
  /** How many of a node's neighbours, on its way out from the centre, are not drawn. */
  hiddenBeside(node: Node, side: Side): number;
}

export function stubOf(node: string | number, side: Side): string {
  return `${side[0]}${node}`;
}

function mostWantedFirst<Node>(
  { isUnhealthy, isConsumer, weightOf }: Surroundings<Node>,
  nodes: Iterable<Node>,
): Node[] {
  return Array.from(nodes, (node) => ({
    node,
    rank: isUnhealthy(node) ? 2 : Number(isConsumer(node)),
    weight: weightOf(node),
  }))
    .sort((a, b) => b.rank - a.rank || b.weight - a.weight)
    .map(({ node }) => node);
}

function pickSide<Node>(graph: Surroundings<Node>, side: Side, depth: number): Set<Node> {
  const hops = hopsFrom(graph.centre, graph[side], depth).set(graph.centre, 0);
  const back = graph[side === "upstream" ? "downstream" : "upstream"];
  const picked = new Set([graph.centre]);
  const countAt: number[] = [];
  const hasRoomAt = (hop: number): boolean => (countAt[hop] ?? 0) < PER_HOP;

  /** The nodes to add so that a shortest path joins this one to the centre. None when there is no room for one. */
  function pathTo(target: Node): Node[] {
    const path: Node[] = [];
    let node: Node | undefined = target;
    for (let hop = hops.get(target) ?? 0; node !== undefined && !picked.has(node); hop--) {
      if (!hasRoomAt(hop)) return [];
      path.unshift(node);
      const nearer: Node[] = (back.get(node) ?? []).filter((other) => hops.get(other) === hop - 1);
      node = nearer.find((other) => picked.has(other)) ?? mostWantedFirst(graph, nearer)[0];
    }
    return path;
  }

  function take(targets: Node[], room: number): void {
    for (const target of targets) {
      if (picked.size > room) return;
      const path = pathTo(target);
      if (picked.size + path.length > room + 1) continue;
      for (const node of path) {
        const hop = hops.get(node) ?? 0;
        picked.add(node);
        countAt[hop] = (countAt[hop] ?? 0) + 1;
      }
    }
  }

  function nearestFirst(isWanted: (node: Node) => boolean): Node[] {
    const wanted = mostWantedFirst(graph, [...hops.keys()].filter(isWanted));
    return wanted.sort((a, b) => (hops.get(a) ?? 0) - (hops.get(b) ?? 0));
  }

  const unhealthy = nearestFirst(graph.isUnhealthy);
  const consumers = nearestFirst(graph.isConsumer);
  // Each gets a turn of a few first, so that a hundred failing tables cannot crowd out every dashboard.
  take(unhealthy, PER_HOP / 2);
  take(consumers.slice(0, PER_HOP / 2), PER_SIDE);
  take([...unhealthy, ...consumers], PER_SIDE);
  for (let hop = 1; hop <= depth && picked.size <= PER_SIDE; hop++) {
    const neighbours = [...picked].flatMap((node) => graph[side].get(node) ?? []);
    take(
      mostWantedFirst(
        graph,
        neighbours.filter((node) => hops.get(node) === hop),
      ),
      PER_SIDE,
    );
  }
  return picked;
}

export function pickNeighbourhood<Node extends string | number>(
  graph: Surroundings<Node>,
  { sides, depth, expanded }: Framing,
): Neighbourhood<Node> {
  const picked = new Map(sides.map((side) => [side, pickSide(graph, side, depth)]));
  const drawn = new Set([...picked.values()].flatMap((nodes) => [...nodes]));
  const hidden = (node: Node, side: Side): Node[] =>
    picked.get(side)?.has(node) ? (graph[side].get(node) ?? []).filter((other) => !drawn.has(other)) : [];

  for (const stub of expanded) {
    for (const [side, nodes] of picked) {
      const opened = [...nodes].find((node) => stubOf(node, side) === stub);
      if (opened === undefined) continue;
      for (const node of mostWantedFirst(graph, hidden(opened, side)).slice(0, PER_EXPANSION)) {
        nodes.add(node);
        drawn.add(node);
      }
    }
  }
  return { nodes: [...drawn], hiddenBeside: (node, side) => hidden(node, side).length };
}
