import type { Actor } from "@/lib/model/actor";
import { compareText } from "@/lib/model/collections";
import { hasEveryWord, wordsOf } from "@/lib/model/match";
import { byImpact } from "@/lib/model/reach";
import type { Starts, StartsQuery } from "@/lib/model/views/lineage";
import { pageAt } from "@/lib/model/views/position";
import { authoriseIn } from "@/lib/services/authorise";
import { type Catalog, type Entry, readCatalog } from "@/lib/services/datasets/catalog";
import { remember } from "@/lib/services/revision";
import { type Graph, readGraph } from "./graph";
import { readKeys } from "./keys";
import { describeNode } from "./subject";

interface Ranking extends Pick<Starts, "linked" | "lapsedAt"> {
  ranked: Entry[];
}

function rank({ byId }: Catalog, graph: Graph): Ranking {
  const ranked = [...byId.values()]
    .filter(({ id }) => graph.downstream.has(id) || graph.upstream.has(id))
    .map((entry) => ({ entry, reach: graph.reachOf(entry.id), isUnhealthy: Number(entry.health === "unhealthy") }))
    .sort(
      (a, b) => b.isUnhealthy - a.isUnhealthy || byImpact(a.reach, b.reach) || compareText(a.entry.name, b.entry.name),
    )
    .map(({ entry }) => entry);
  const datasets = ranked.filter(({ type }) => type === "dataset").length;
  const unhealthy = ranked.filter(({ health }) => health === "unhealthy").length;
  const lastSeen = [...graph.lapsedAt.values()].reduce((a, b) => Math.max(a, b), 0);
  return {
    ranked,
    linked: { datasets, consumers: ranked.length - datasets, unhealthy },
    lapsedAt: graph.lapsedAt.size > 0 ? new Date(lastSeen).toISOString() : null,
  };
}

/** All that has lineage: the unhealthy first, then by what is at stake downstream. */
export async function listStarts(actor: Actor, input: StartsQuery): Promise<Starts> {
  const catalog = await readCatalog(authoriseIn(actor, "viewer", input.environment));
  const graph = await readGraph(catalog, input.lapsed);
  const keyOf = await readKeys(catalog);
  const { ranked, ...summary } = await remember(
    `lineage starts ${catalog.environment} ${input.lapsed}`,
    `${catalog.revision.data} ${graph.version}`,
    () => rank(catalog, graph),
  );
  const words = wordsOf(input.q);
  const matching =
    words.length > 0 ? ranked.filter(({ name, owner }) => hasEveryWord(`${name} ${owner ?? ""}`, words)) : ranked;
  const { items, next } = pageAt(matching, input);
  return {
    items: items.map((entry) => ({
      ...describeNode(entry, keyOf),
      inputs: graph.upstream.get(entry.id)?.length ?? 0,
      downstream: graph.reachOf(entry.id),
    })),
    next,
    total: matching.length,
    ...summary,
  };
}
