import { Graph, layout, type Point } from "@dagrejs/dagre";
import type { Viewport } from "@xyflow/react";
import { known } from "@/lib/model/collections";
import type { GraphEdge, GraphView } from "@/lib/model/views/lineage";

export interface Size {
  width: number;
  height: number;
}

export const NODE: Size = { width: 160, height: 48 };
const MARGIN = 18;
/** Below this, names cannot be read. */
const READABLE_ZOOM = 0.7;
/** Layout takes seconds on a dense graph, so edges beyond these are drawn without being routed. */
const ROUTED_EDGES = 150;

export interface Layout extends Size {
  /** The middle of each node. */
  points: Map<string, Point>;
  pathOf(edge: GraphEdge): string;
}

/** Every node's first link to a node before it, which holds the graph together, and then as many others as fit. */
function edgesToRoute({ nodes, edges }: GraphView): GraphEdge[] {
  const order = new Map(nodes.map(({ id }, index) => [id, index]));
  const spine = new Map<number, GraphEdge>();
  for (const edge of edges) {
    const later = Math.max(known(order, edge.from), known(order, edge.to));
    if (!spine.has(later)) spine.set(later, edge);
  }
  return [...new Set([...spine.values(), ...edges])].slice(0, Math.max(spine.size, ROUTED_EDGES));
}

/** Runs level past each column of nodes on the way, and curves in the gaps between. */
function pathThrough(from: Point, lanes: Point[], to: Point): string {
  const half = (Math.sign(to.x - from.x) || 1) * (NODE.width / 2);
  let at = { x: from.x + half, y: from.y };
  let path = `M${at.x} ${at.y}`;
  for (const stop of [...lanes, to]) {
    const entry = stop.x - half;
    const middle = (at.x + entry) / 2;
    // The last stretch is level, so that the arrow points straight at the node.
    path += `C${middle} ${at.y} ${middle - half / 20} ${stop.y} ${entry - half / 16} ${stop.y}`;
    at = { x: stop === to ? entry : stop.x + half, y: stop.y };
    path += `H${at.x}`;
  }
  return path;
}

export function layOut(view: GraphView): Layout {
  const graph = new Graph();
  graph.setGraph({ rankdir: "LR", ranksep: 32, nodesep: 24, edgesep: 8, marginx: MARGIN, marginy: MARGIN });
  for (const { id } of view.nodes) graph.setNode(id, { ...NODE });
  for (const { from, to } of edgesToRoute(view)) graph.setEdge(from, to, {});
  layout(graph);
  const points = new Map(view.nodes.map(({ id }): [string, Point] => [id, graph.node(id)]));
  function pathOf({ from, to }: GraphEdge): string {
    // Dagre's points alternate between a column of nodes and the gap after it.
    const route: Point[] = graph.edge(from, to)?.points ?? [];
    const lanes = route.slice(1, -1).filter((_, index) => index % 2 === 1);
    return pathThrough(known(points, from), lanes, known(points, to));
  }
  const { width, height } = graph.graph() as Size;
  return { width, height, points, pathOf };
}

/** Shows all if that is readable. Otherwise it starts at the centre, with as little empty space as it can. */
export function arrivalViewport(drawing: Layout, centre: Point, frame: Size): Viewport {
  const zoom = Math.max(READABLE_ZOOM, Math.min(1, frame.width / drawing.width, frame.height / drawing.height));
  function offset(length: number, room: number, point: number, wanted: number): number {
    const spare = room - length * zoom;
    return spare >= 0 ? spare / 2 : Math.min(0, Math.max(spare, wanted - point * zoom));
  }
  return {
    zoom,
    // Towards the left, since what is downstream matters most.
    x: offset(drawing.width, frame.width, centre.x, (NODE.width / 2 + 2 * MARGIN) * zoom),
    y: offset(drawing.height, frame.height, centre.y, frame.height / 2),
  };
}
