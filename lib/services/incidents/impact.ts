import { compareText } from "@/lib/model/collections";
import type { Subject } from "@/lib/model/incidents/board";
import type { Catalog, Entry } from "@/lib/services/datasets/catalog";
import type { Graph } from "@/lib/services/lineage/graph";

/** All that is downstream of any of these datasets, once each. The datasets come nearest first. */
export function reachedFrom(
  sources: Subject[],
  catalog: Catalog,
  graph: Graph,
): Record<"consumers" | "datasets", Entry[]> {
  const reached = new Set(sources.flatMap(({ datasetId }) => graph.downstream.get(datasetId) ?? []));
  for (const id of reached) for (const next of graph.downstream.get(id) ?? []) reached.add(next);
  const entries = [...reached].flatMap((id) => catalog.byId.get(id) ?? []);
  return {
    consumers: entries.filter(({ type }) => type !== "dataset").sort((a, b) => compareText(a.name, b.name)),
    datasets: entries.filter(({ type }) => type === "dataset"),
  };
}
