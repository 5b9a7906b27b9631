import { BaseEdge, type Edge, type EdgeProps, Handle, type Node, type NodeProps, Position } from "@xyflow/react";
import clsx from "clsx";
import type { ReactNode } from "react";
import { columnLabel, NodeIcon } from "@/components/lineage/node-parts";
import { formatCount } from "@/lib/model/format";
import { schemaOf } from "@/lib/model/names";
import type { GraphNode } from "@/lib/model/views/lineage";

export type BoxNode = Node<
  { node: GraphNode; isCentre: boolean; isDimmed: boolean; onExpand(stub: string): void },
  "box"
>;
export type RoutedEdge = Edge<{ path: string }, "routed">;

function captionsOf({ name, type, column }: GraphNode): [title: string, caption: string] {
  if (type !== "dataset") return [name, ""];
  const schema = schemaOf(name);
  const table = schema ? name.slice(schema.length + 1) : name;
  return column === null ? [table, schema] : [columnLabel(column), name.slice(schema.lastIndexOf(".") + 1)];
}

export function Box({ data: { node, isCentre, isDimmed, onExpand }, selected }: NodeProps<BoxNode>): ReactNode {
  const [title, caption] = captionsOf(node);
  return (
    <div
      title={node.name}
      className={clsx(
        "flex size-full flex-col justify-center border px-2 shadow-xs transition-opacity",
        node.type === "dataset" ? "rounded-md" : "rounded-2xl",
        node.health === "unhealthy" ? "border-bad-mark bg-bad-soft" : "border-line-strong bg-surface",
        selected ? "ring-2 ring-accent" : isCentre && "ring-2 ring-ink",
        isDimmed && "opacity-35",
      )}
    >
      <Handle type="target" position={Position.Left} className="invisible" />
      <Handle type="source" position={Position.Right} className="invisible" />
      <p className="flex items-center gap-1.5 text-[0.875rem] font-medium">
        <NodeIcon node={node} />
        <span className={node.type === "dataset" ? "truncate" : "line-clamp-2 leading-4"}>{title}</span>
      </p>
      {caption && (
        // Cut at the start, since neighbours share their catalog and differ in their schema.
        <p dir="rtl" className="truncate pl-5.5 text-left text-xs text-muted">
          <bdi>{caption}</bdi>
        </p>
      )}
      {node.hidden.map(({ side, count, stub }) => (
        <button
          key={side}
          type="button"
          aria-label={`${formatCount(count)} more ${side} of ${node.name}`}
          onClick={(event) => {
            event.stopPropagation();
            onExpand(stub);
          }}
          className={clsx(
            "nopan absolute -bottom-3 rounded-full border border-accent/40 bg-accent-soft px-1.5 text-xs font-medium text-accent hover:border-accent",
            side === "upstream" ? "-left-3" : "-right-3",
          )}
        >
          {side === "upstream" ? `‹ ${formatCount(count)} more` : `${formatCount(count)} more ›`}
        </button>
      ))}
    </div>
  );
}

export function Routed({ data, style, markerEnd }: EdgeProps<RoutedEdge>): ReactNode {
  return <BaseEdge path={data?.path ?? ""} style={style} markerEnd={markerEnd} interactionWidth={0} />;
}
