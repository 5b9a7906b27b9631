import { hopsFrom } from "@/lib/model/lineage";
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
  const consumers: Reached[] = [];
  const datasets: Reached[] = [];
  const unhealthy: Reached[] = [];
  for (const [node, hops] of hopsFrom(id, graph.downstream)) {
    const entry = catalog.byId.get(node);
    if (entry) (entry.type === "dataset" ? datasets : consumers).push([entry, hops]);
  }
  for (const [node, hops] of hopsFrom(id, graph.upstream)) {
    const entry = catalog.byId.get(node);
    if (entry?.health === "unhealthy") unhealthy.push([entry, hops]);
  }
  return {
    downstream: {
      datasets: datasets.length,
      consumers: consumers.length,
      first: consumers.concat(datasets).slice(0, SHOWN_DOWNSTREAM).map(toNeighbour),
    },
    upstream: { unhealthy: unhealthy.length, first: unhealthy.slice(-SHOWN_UPSTREAM).reverse().map(toNeighbour) },
  };
}
