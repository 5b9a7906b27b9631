import type { Actor } from "@/lib/model/actor";
import { compareText } from "@/lib/model/collections";
import { isCalled, wordsOf } from "@/lib/model/match";
import { byImpact } from "@/lib/model/reach";
import { isoTime } from "@/lib/model/time";
import type { Starts, StartsQuery } from "@/lib/model/views/lineage";
import { pageAt } from "@/lib/model/views/position";
import { authoriseIn } from "@/lib/services/authorise";
import { type Entry, readCatalog } from "@/lib/services/datasets/catalog";
import { sortedEntries } from "@/lib/services/datasets/follow";
import { type Graph, readGraph } from "./graph";
import { readKeys } from "./keys";
import { describeNode } from "./subject";

function summarise(ranked: readonly Entry[], graph: Graph): Pick<Starts, "linked" | "lapsedAt"> {
  const linked = { datasets: 0, consumers: 0, unhealthy: 0 };
  for (const { type, health } of ranked) {
    linked[type === "dataset" ? "datasets" : "consumers"] += 1;
    if (health === "unhealthy") linked.unhealthy += 1;
  }
  const lastSeen = [...graph.lapsedAt.values()].reduce((a, b) => Math.max(a, b), 0);
  return { linked, lapsedAt: graph.lapsedAt.size > 0 ? isoTime(lastSeen) : null };
}

/** All that has lineage: the unhealthy first, then by what is at stake downstream. */
export async function listStarts(actor: Actor, input: StartsQuery): Promise<Starts> {
  const catalog = await readCatalog(authoriseIn(actor, "viewer", input.environment));
  const graph = await readGraph(catalog, input.lapsed);
  const keyOf = await readKeys(catalog);
  const ranked = await sortedEntries(catalog, {
    key: `lineage starts ${input.lapsed}`,
    basis: graph.version,
    includes: ({ id }) => graph.downstream.has(id) || graph.upstream.has(id),
    compare: (a, b) =>
      Number(b.health === "unhealthy") - Number(a.health === "unhealthy") ||
      byImpact(graph.reachOf(a.id), graph.reachOf(b.id)) ||
      compareText(a.name, b.name),
  });
  const words = wordsOf(input.q);
  const matching = words.length > 0 ? ranked.filter((entry) => isCalled(entry, words)) : ranked;
  const { items, next } = pageAt(matching, input);
  return {
    items: items.map((entry) => ({
      ...describeNode(entry, keyOf),
      inputs: graph.upstream.get(entry.id)?.length ?? 0,
      downstream: graph.reachOf(entry.id),
    })),
    next,
    total: matching.length,
    ...summarise(ranked, graph),
  };
}
