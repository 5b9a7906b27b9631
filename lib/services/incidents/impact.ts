import { compareText } from "@/lib/model/collections";
import type { Subject } from "@/lib/model/incidents/board";
import { hopsFrom } from "@/lib/model/lineage";
import type { Catalog, Entry } from "@/lib/services/datasets/catalog";
import type { Graph } from "@/lib/services/lineage/graph";

/** All that is downstream of any of these datasets, once each. */
export function reachedFrom(
  sources: Subject[],
  catalog: Catalog,
  graph: Graph,
): Record<"consumers" | "datasets", Entry[]> {
  const reached = new Set<number>();
  for (const { datasetId } of sources) {
    if (!reached.has(datasetId)) for (const id of hopsFrom(datasetId, graph.downstream).keys()) reached.add(id);
  }
  const entries = [...reached].flatMap((id) => catalog.byId.get(id) ?? []);
  return {
    consumers: entries.filter(({ type }) => type !== "dataset").sort((a, b) => compareText(a.name, b.name)),
    datasets: entries.filter(({ type }) => type === "dataset"),
  };
}
