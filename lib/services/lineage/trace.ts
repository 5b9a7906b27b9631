import type { Actor } from "@/lib/model/actor";
import { compareText, known } from "@/lib/model/collections";
import { hopsFrom, type Side } from "@/lib/model/lineage";
import type { ColumnTrace, TracedColumn, TraceQuery } from "@/lib/model/views/lineage";
import { pageAt } from "@/lib/model/views/position";
import { type ColumnGraph, loadColumnGraph } from "./column-graph";
import { describeNode, findSubject, type Subject } from "./subject";

function tracedOn(side: Side, graph: ColumnGraph, { catalog, keyOf }: Subject): TracedColumn[] {
  const isDirect = (near: string, far: string): boolean =>
    !(side === "downstream" ? graph.edges.get(near)?.get(far) : graph.edges.get(far)?.get(near))?.indirect;
  const directLinks = new Map(
    Array.from(graph[side], ([near, all]) => [near, all.filter((far) => isDirect(near, far))]),
  );
  const direct = hopsFrom(graph.centre, directLinks);
  return Array.from(hopsFrom(graph.centre, graph[side]), ([id, hops]): TracedColumn => {
    const { datasetId, column } = known(graph.columns, id);
    return { ...describeNode(known(catalog.byId, datasetId), keyOf), column, side, hops, indirect: !direct.has(id) };
  }).sort((a, b) => a.hops - b.hops || compareText(a.name, b.name) || compareText(a.column, b.column));
}

/** The columns that one comes from, then those that it reaches, each by hops. */
export async function traceColumn(actor: Actor, input: TraceQuery): Promise<ColumnTrace> {
  const subject = await findSubject(actor, input);
  const graph = await loadColumnGraph(subject, input.column);
  const upstream = tracedOn("upstream", graph, subject);
  const downstream = tracedOn("downstream", graph, subject);
  return {
    ...pageAt([...upstream, ...downstream], input),
    totals: { upstream: upstream.length, downstream: downstream.length },
  };
}
