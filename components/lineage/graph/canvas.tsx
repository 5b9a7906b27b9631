import "@xyflow/react/base.css";
import { Background, MarkerType, type NodeChangeset, Panel, ReactFlow, useReactFlow } from "@xyflow/react";
import { Maximize, Minus, Plus } from "lucide-react";
import { type ReactNode, useLayoutEffect, useMemo, useRef } from "react";
import { groupBy, known } from "@/lib/model/collections";
import { hopsFrom } from "@/lib/model/lineage";
import type { GraphEdge, GraphView } from "@/lib/model/views/lineage";
import { Box, type BoxNode, Routed, type RoutedEdge } from "./elements";
import { arrivalViewport, type Layout, layOut, NODE, type Size } from "./layout";

const NODE_TYPES = { box: Box };
const EDGE_TYPES = { routed: Routed };

export const DASHES = { indirect: "6 4", lapsed: "1.5 4" };

interface CanvasProps {
  graph: GraphView;
  frame: Size;
  selected: string | undefined;
  onSelect(id: string | undefined): void;
  onExpand(stub: string): void;
}

/** A node and all that it reaches, following edges from one end to the other. */
function closure(id: string, edges: GraphEdge[], near: "from" | "to", far: "from" | "to"): Set<string> {
  const links = new Map(
    Array.from(
      groupBy(edges, (edge) => edge[near]),
      ([node, own]) => [node, own.map((edge) => edge[far])],
    ),
  );
  return new Set([id, ...hopsFrom(id, links).keys()]);
}

function toEdge(edge: GraphEdge, drawing: Layout, paths: Set<string>[] | undefined): RoutedEdge {
  const isLit = paths?.some((path) => path.has(edge.from) && path.has(edge.to));
  const color = isLit ? "var(--color-accent)" : "var(--color-faint)";
  return {
    id: `${edge.from} ${edge.to}`,
    type: "routed",
    source: edge.from,
    target: edge.to,
    data: { path: drawing.pathOf(edge) },
    domAttributes: { "aria-hidden": true },
    markerEnd: { type: MarkerType.ArrowClosed, color, width: 16, height: 16, markerUnits: "userSpaceOnUse" },
    style: {
      stroke: color,
      strokeWidth: isLit ? 1.75 : 1.25,
      strokeDasharray: edge.lapsed ? DASHES.lapsed : edge.indirect ? DASHES.indirect : undefined,
      opacity: isLit === false ? 0.25 : 1,
    },
  };
}

export function Canvas({ graph, frame, selected, onSelect, onExpand }: CanvasProps): ReactNode {
  const { zoomIn, zoomOut, fitView, getViewport, setViewport } = useReactFlow();
  const drawing = useMemo(() => layOut(graph), [graph]);
  const centre = graph.nodes[0]?.id ?? "";
  const anchor = useRef(centre);
  const drawnBefore = useRef(drawing);

  // A new layout moves everything, so the view follows the node that was expanded.
  useLayoutEffect(() => {
    const id = drawing.points.has(anchor.current) ? anchor.current : centre;
    const before = drawnBefore.current.points.get(id);
    const after = known(drawing.points, id);
    drawnBefore.current = drawing;
    if (!before || before === after) return;
    const { x, y, zoom } = getViewport();
    void setViewport({ x: x + (before.x - after.x) * zoom, y: y + (before.y - after.y) * zoom, zoom });
  }, [drawing, centre, getViewport, setViewport]);

  const paths = selected
    ? [closure(selected, graph.edges, "from", "to"), closure(selected, graph.edges, "to", "from")]
    : undefined;
  const nodes = graph.nodes.map((node): BoxNode => {
    const { x, y } = known(drawing.points, node.id);
    function expand(stub: string): void {
      anchor.current = node.id;
      onExpand(stub);
    }
    const isDimmed = paths?.every((path) => !path.has(node.id)) ?? false;
    return {
      id: node.id,
      type: "box",
      position: { x: x - NODE.width / 2, y: y - NODE.height / 2 },
      ...NODE,
      measured: NODE,
      selected: node.id === selected,
      ariaLabel: [node.name, node.column, node.health ?? node.type].filter(Boolean).join(", "),
      className: "rounded-md focus-visible:outline-offset-4",
      data: { node, isCentre: node.id === centre, isDimmed, onExpand: expand },
    };
  });

  function followSelection(changes: NodeChangeset<BoxNode>): void {
    const selections = nodes.flatMap(({ id }) => changes.getForNode(id)).filter((change) => change.type === "select");
    if (selections.length > 0) onSelect(selections.find((change) => change.selected)?.id);
  }

  return (
    <ReactFlow
      aria-label="Lineage graph"
      nodes={nodes}
      edges={graph.edges.map((edge) => toEdge(edge, drawing, paths))}
      nodeTypes={NODE_TYPES}
      edgeTypes={EDGE_TYPES}
      onNodesChange={followSelection}
      defaultViewport={arrivalViewport(drawing, known(drawing.points, centre), frame)}
      minZoom={0.1}
      maxZoom={1.5}
      nodesDraggable={false}
      nodesConnectable={false}
      edgesFocusable={false}
      deleteKeyCode={null}
      selectionKeyCode={null}
      multiSelectionKeyCode={null}
      ariaLabelConfig={{
        "node.a11yDescription.default": "Press Enter to select it and see its paths, and Escape to let go.",
      }}
      className="[--xy-attribution-background-color:transparent] [--xy-background-color:var(--color-canvas)] [&_a]:text-muted"
    >
      <Background color="var(--color-line-strong)" gap={20} size={1.5} />
      <Panel position="top-right" className="m-2.5 flex rounded-md border bg-surface p-0.5">
        <button type="button" aria-label="Zoom in" onClick={() => zoomIn()} className="icon-button">
          <Plus />
        </button>
        <button type="button" aria-label="Zoom out" onClick={() => zoomOut()} className="icon-button">
          <Minus />
        </button>
        <button
          type="button"
          aria-label="Fit all"
          onClick={() => fitView({ maxZoom: 1, padding: 0.04 })}
          className="icon-button"
        >
          <Maximize />
        </button>
      </Panel>
    </ReactFlow>
  );
}
