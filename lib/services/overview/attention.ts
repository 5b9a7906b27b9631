import { entryOf } from "@/lib/model/collections";
import { hopsFrom } from "@/lib/model/lineage";
import type { Overview } from "@/lib/model/views/overview";
import type { Catalog } from "@/lib/services/datasets/catalog";
import { isOnlyFlagged, selectDatasets, viewListed } from "@/lib/services/datasets/select";
import type { Graph } from "@/lib/services/lineage/graph";
import { remember } from "@/lib/services/revision";

const SHOWN = 7;
const CONSUMERS_NAMED = 3;

function nearestConsumers({ byId }: Catalog, graph: Graph, id: number): number[] {
  const downstream = [...hopsFrom(id, graph.downstream).keys()];
  return downstream.filter((node) => byId.get(node)?.type !== "dataset").slice(0, CONSUMERS_NAMED);
}

export async function readAttention(
  catalog: Catalog,
  graph: Graph,
): Promise<Pick<Overview, "attention" | "needingAttention">> {
  const troubled = await selectDatasets(catalog, graph, { health: "attention", sort: "impact" });
  // A search can cross the whole graph, so its answer is kept for as long as the graph is.
  const nearest = await remember(
    `nearest consumers ${catalog.environment}`,
    graph.version,
    () => new Map<number, number[]>(),
  );
  const ranked = [...troubled.filter((entry) => !isOnlyFlagged(entry)), ...troubled.filter(isOnlyFlagged)];
  const attention = ranked.slice(0, SHOWN).map((entry) => {
    const { name, health, healthSince, because, flags, owner, impact } = viewListed(entry, graph);
    const ids = entryOf(nearest, entry.id, () => nearestConsumers(catalog, graph, entry.id));
    const consumers = ids.flatMap((id) => catalog.byId.get(id)?.name ?? []);
    return { name, health, healthSince, because, flags, owner, impact, consumers };
  });
  return { attention, needingAttention: troubled.length };
}
