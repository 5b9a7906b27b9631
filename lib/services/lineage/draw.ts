import type { Actor } from "@/lib/model/actor";
import { known } from "@/lib/model/collections";
import { type Links, SIDES, type Side } from "@/lib/model/lineage";
import { pickNeighbourhood, stubOf } from "@/lib/model/neighbourhood";
import type { GraphEdge, GraphNode, GraphQuery, GraphView } from "@/lib/model/views/lineage";
import type { Entry } from "@/lib/services/datasets/catalog";
import { listColumns, loadColumnGraph } from "./column-graph";
import { readGraph } from "./graph";
import { describeNode, findSubject, type Subject } from "./subject";

/** A graph of datasets, or one of columns. */
interface Drawable<Node> extends Record<Side, Links<Node>> {
  centre: Node;
  entryAt(node: Node): Entry;
  columnAt(node: Node): string | null;
  marksOf(from: Node, to: Node): Pick<GraphEdge, "indirect" | "lapsed">;
}

async function ofDatasets({ entry, catalog, graph }: Subject): Promise<Drawable<number>> {
  const live = await readGraph(catalog);
  return {
    ...graph,
    centre: entry.id,
    entryAt: (id) => known(catalog.byId, id),
    columnAt: () => null,
    marksOf: (from, to) => ({ indirect: false, lapsed: !live.downstream.get(from)?.includes(to) }),
  };
}

async function ofColumns(subject: Subject, column: string): Promise<Drawable<string>> {
  const graph = await loadColumnGraph(subject, column);
  return {
    ...graph,
    entryAt: (id) => known(subject.catalog.byId, known(graph.columns, id).datasetId),
    columnAt: (id) => known(graph.columns, id).column,
    marksOf: (from, to) => known(known(graph.edges, from), to),
  };
}

function draw<Node extends string | number>(
  drawable: Drawable<Node>,
  { graph, keyOf }: Subject,
  { direction, depth, expand }: GraphQuery,
): Pick<GraphView, "nodes" | "edges"> {
  const { entryAt, columnAt, marksOf, downstream } = drawable;
  const { nodes, hiddenBeside } = pickNeighbourhood(
    {
      ...drawable,
      isUnhealthy: (node) => entryAt(node).health === "unhealthy",
      isConsumer: (node) => entryAt(node).type !== "dataset",
      weightOf: (node) => graph.reachOf(entryAt(node).id).consumers,
    },
    { sides: direction === "both" ? SIDES : [direction], depth, expanded: expand?.split(",") ?? [] },
  );
  const drawn = new Set(nodes);
  const toNode = (node: Node): GraphNode => ({
    id: String(node),
    ...describeNode(entryAt(node), keyOf),
    column: columnAt(node),
    hidden: SIDES.map((side) => ({ side, count: hiddenBeside(node, side), stub: stubOf(node, side) })).filter(
      ({ count }) => count > 0,
    ),
  });
  const edgesFrom = (from: Node): GraphEdge[] =>
    (downstream.get(from) ?? [])
      .filter((to) => drawn.has(to))
      .map((to) => ({ from: String(from), to: String(to), ...marksOf(from, to) }));
  return { nodes: nodes.map(toNode), edges: nodes.flatMap(edgesFrom) };
}

/** A bounded neighbourhood of a dataset, a consumer or a column, for the browser to lay out. */
export async function drawLineage(actor: Actor, input: GraphQuery): Promise<GraphView> {
  const subject = await findSubject(actor, input);
  const picture = input.column
    ? draw(await ofColumns(subject, input.column), subject, input)
    : draw(await ofDatasets(subject), subject, input);
  return { ...picture, columns: await listColumns(subject) };
}
