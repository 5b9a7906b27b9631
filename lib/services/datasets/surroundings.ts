import { hopsFrom, nearestFrom } from "@/lib/model/lineage";
import type { DatasetView, Neighbour } from "@/lib/model/views/dataset";
import { readGraph } from "@/lib/services/lineage/graph";
import { type Entry, readCatalog } from "./catalog";

const SHOWN_DOWNSTREAM = 6;
const SHOWN_UPSTREAM = 3;

type Reached = [entry: Entry, hops: number];

function toNeighbour([{ name, type, owner, health, because }, hops]: Reached): Neighbour {
  return { name, type, hops, owner, health, because };
}

/** Who a dataset's trouble reaches, and where it may have come from. */
export async function readSurroundings(
  environment: string,
  id: number,
): Promise<Pick<DatasetView, "downstream" | "upstream">> {
  const catalog = await readCatalog(environment);
  const graph = await readGraph(catalog);
  const { datasets, consumers } = graph.reachOf(id);
  const nearest = (count: number, areDatasets: boolean): Reached[] =>
    nearestFrom(
      id,
      graph.downstream,
      count,
      (node) => (catalog.byId.get(node)?.type === "dataset") === areDatasets,
    ).flatMap(([node, hops]): Reached[] => {
      const entry = catalog.byId.get(node);
      return entry ? [[entry, hops]] : [];
    });
  const first = nearest(Math.min(consumers, SHOWN_DOWNSTREAM), false);
  first.push(...nearest(SHOWN_DOWNSTREAM - first.length, true));
  const unhealthy: Reached[] = [];
  for (const [node, hops] of hopsFrom(id, graph.upstream)) {
    const entry = catalog.byId.get(node);
    if (entry?.health === "unhealthy") unhealthy.push([entry, hops]);
  }
  return {
    downstream: { datasets, consumers, first: first.map(toNeighbour) },
    upstream: { unhealthy: unhealthy.length, first: unhealthy.slice(-SHOWN_UPSTREAM).reverse().map(toNeighbour) },
  };
}
