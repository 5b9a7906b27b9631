import { nearestFrom } from "@/lib/model/lineage";
import type { Overview } from "@/lib/model/views/overview";
import type { Catalog } from "@/lib/services/datasets/catalog";
import { isOnlyFlagged, selectDatasets, viewListed } from "@/lib/services/datasets/select";
import type { Graph } from "@/lib/services/lineage/graph";

const SHOWN = 7;
const CONSUMERS_NAMED = 3;

function nearestConsumers({ byId }: Catalog, graph: Graph, id: number): string[] {
  const count = Math.min(graph.reachOf(id).consumers, CONSUMERS_NAMED);
  const nearest = nearestFrom(id, graph.downstream, count, (node) => byId.get(node)?.type !== "dataset");
  return nearest.flatMap(([node]) => byId.get(node)?.name ?? []);
}

export async function readAttention(
  catalog: Catalog,
  graph: Graph,
): Promise<Pick<Overview, "attention" | "needingAttention">> {
  const troubled = await selectDatasets(catalog, graph, { health: "attention", sort: "impact" });
  const ranked = [...troubled.filter((entry) => !isOnlyFlagged(entry)), ...troubled.filter(isOnlyFlagged)];
  const attention = ranked.slice(0, SHOWN).map((entry) => {
    const { name, health, healthSince, because, flags, owner, impact } = viewListed(entry, graph);
    const consumers = nearestConsumers(catalog, graph, entry.id);
    return { name, health, healthSince, because, flags, owner, impact, consumers };
  });
  return { attention, needingAttention: troubled.length };
}
