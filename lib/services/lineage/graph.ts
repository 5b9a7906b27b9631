import { entryOf } from "@/lib/model/collections";
import { hasLapsed, type Links } from "@/lib/model/lineage";
import { type Reach, reachOfAll } from "@/lib/model/reach";
import { HOUR } from "@/lib/model/time";
import { readRows } from "@/lib/platform/store/bulk";
import { db } from "@/lib/platform/store/current";
import { sql } from "@/lib/platform/store/statement";
import type { Catalog } from "@/lib/services/datasets/catalog";
import { OBSERVED } from "@/lib/services/ingest/claims";
import { remember } from "@/lib/services/revision";

/** An environment's lineage, by dataset id. Retired datasets and edges are not in it. */
export interface Graph {
  /** Differs whenever the edges may. */
  version: string;
  downstream: Links;
  upstream: Links;
  /** For each node with an observed edge that has lapsed, when one was last seen. */
  lapsedAt: ReadonlyMap<number, number>;
  reachOf(id: number): Reach;
}

type StoredEdge = Record<"fromId" | "toId" | "seenAt" | "declared", number>;

const NO_REACH: Reach = { datasets: 0, consumers: 0 };

async function loadGraph(catalog: Catalog, withLapsed: boolean, version: string): Promise<Graph> {
  const edges = await readRows<StoredEdge>(
    db(),
    ["fromId", "toId", "seenAt", "declared"],
    sql`FROM (
    SELECT "fromId", "toId", max("declaredAt") AS "seenAt", max(CASE scope WHEN ${OBSERVED} THEN 0 ELSE 1 END) AS declared
    FROM "Edge" WHERE "omittedAt" IS NULL GROUP BY "fromId", "toId") AS live`,
  );
  edges.sort((a, b) => a.fromId - b.fromId || a.toId - b.toId);
  const isListed = (id: number): boolean => (catalog.byId.get(id)?.health ?? "retired") !== "retired";
  const downstream = new Map<number, number[]>();
  const upstream = new Map<number, number[]>();
  const lapsedAt = new Map<number, number>();
  const now = Date.now();
  for (const { fromId, toId, seenAt, declared } of edges) {
    if (!isListed(fromId) || !isListed(toId)) continue;
    if (!declared && hasLapsed(seenAt, now)) {
      for (const id of [fromId, toId]) lapsedAt.set(id, Math.max(seenAt, lapsedAt.get(id) ?? 0));
      if (!withLapsed) continue;
    }
    entryOf(downstream, fromId, (): number[] => []).push(toId);
    entryOf(upstream, toId, (): number[] => []).push(fromId);
  }
  let reach: Map<number, Reach> | undefined;
  function reachOf(id: number): Reach {
    reach ??= reachOfAll(downstream, upstream, (node) => catalog.byId.get(node)?.type !== "dataset");
    return reach.get(id) ?? NO_REACH;
  }
  return { version, downstream, upstream, lapsedAt, reachOf };
}

export function readGraph(catalog: Catalog, withLapsed = false): Promise<Graph> {
  // Edges lapse with no write, so the graph is also read again each hour.
  const version = `${catalog.revision.layout} ${Math.floor(Date.now() / HOUR)}`;
  return remember(`graph ${catalog.environment} ${withLapsed}`, version, () => loadGraph(catalog, withLapsed, version));
}
