"use client";

import { ReactFlowProvider } from "@xyflow/react";
import { useRouter } from "next/navigation";
import { type ReactNode, useCallback, useState } from "react";
import { columnLabel, NodeIcon, webAddress } from "@/components/lineage/node-parts";
import { centreLink, linkWith, type Place } from "@/components/lineage/place";
import { buttonClass } from "@/components/ui/button";
import { Link } from "@/components/ui/link";
import { datasetLink } from "@/lib/model/links";
import { MOST_EXPANSIONS } from "@/lib/model/neighbourhood";
import type { GraphNode, GraphView } from "@/lib/model/views/lineage";
import { Canvas, DASHES } from "./canvas";
import type { Size } from "./layout";

const MEANINGS = { indirect: "Indirect: a join, filter or sort", lapsed: "Lapsed" };

function Selection({ node, isCentre, place }: { node: GraphNode; isCentre: boolean; place: Place }): ReactNode {
  const isDataset = node.type === "dataset";
  return (
    <>
      <div className="flex min-w-0 flex-1 basis-64 gap-2 [&>svg]:mt-0.5">
        <NodeIcon node={node} />
        <div className="wrap-anywhere">
          <span className="font-medium">{node.name}</span>
          <span className="text-muted">
            {[node.column && columnLabel(node.column), node.owner ?? "no owner", node.contact].map(
              (part) => part && ` · ${part}`,
            )}
          </span>
          <p className="text-xs text-muted first-letter:uppercase">
            {isDataset ? (node.because ?? "It has never been checked.") : node.type}
          </p>
        </div>
      </div>
      {!isCentre && (
        <Link href={centreLink(place, node.key, node.column)} className={buttonClass()}>
          Centre on it
        </Link>
      )}
      {isDataset && (
        <Link href={datasetLink(node.name, { environment: place.environment })} className={buttonClass()}>
          Open
        </Link>
      )}
      {!isDataset && webAddress(node.url) && (
        <a href={webAddress(node.url)} target="_blank" rel="noreferrer" className={buttonClass()}>
          Open
        </a>
      )}
    </>
  );
}

function Legend({ graph: { edges, nodes } }: { graph: GraphView }): ReactNode {
  const marks = (["indirect", "lapsed"] as const).filter((mark) => edges.some((edge) => edge[mark]));
  return (
    <>
      <p className="flex-1 basis-64 text-muted">
        {nodes.length > 1
          ? "Data flows along the arrows. Drag to pan, and select a node to see its paths."
          : "No lineage is known in this direction."}
      </p>
      {marks.map((mark) => (
        <p key={mark} className="flex items-center gap-1.5 text-xs text-muted">
          <svg aria-hidden="true" width="26" height="2">
            <path d="M0 1H26" stroke="currentColor" strokeWidth="1.5" strokeDasharray={DASHES[mark]} />
          </svg>
          {MEANINGS[mark]}
        </p>
      ))}
    </>
  );
}

export function GraphPanel({ graph, place }: { graph: GraphView; place: Place }): ReactNode {
  const router = useRouter();
  // The first view depends on the frame's size, so only the browser draws the graph.
  const [frame, setFrame] = useState<Size>();
  const measure = useCallback((element: HTMLElement | null) => {
    if (element) setFrame({ width: element.clientWidth, height: element.clientHeight });
  }, []);
  const [selectedId, select] = useState<string>();
  const selected = graph.nodes.find(({ id }) => id === selectedId);
  const expanded = place.expand?.split(",") ?? [];
  const isFull = expanded.length >= MOST_EXPANSIONS;

  function expand(stub: string): void {
    if (isFull) select(undefined);
    else router.replace(linkWith(place, { expand: [...expanded, stub].join(",") }), { scroll: false });
  }

  return (
    <>
      <div ref={measure} className="h-88 bg-canvas md:h-[max(24rem,100dvh-19rem)]">
        {frame && (
          <ReactFlowProvider>
            <Canvas graph={graph} frame={frame} selected={selected?.id} onSelect={select} onExpand={expand} />
          </ReactFlowProvider>
        )}
      </div>
      <div aria-live="polite" className="flex min-h-14 flex-wrap items-center gap-2 border-t px-4 py-2">
        {selected ? (
          <Selection node={selected} isCentre={selected === graph.nodes[0]} place={place} />
        ) : isFull ? (
          <p className="text-warn">The graph is as large as it gets. To go further, select a node and centre on it.</p>
        ) : (
          <Legend graph={graph} />
        )}
      </div>
    </>
  );
}
