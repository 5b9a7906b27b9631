import { randomUUID } from "node:crypto";
import { known } from "@/lib/model/collections";
import { hasLapsed, type Links } from "@/lib/model/lineage";
import type { Reach } from "@/lib/model/reach";
import { type Linked, NO_REACH, reachIn, relink } from "@/lib/model/relink";
import { HOUR } from "@/lib/model/time";
import { inTurns } from "@/lib/platform/pace";
import { readTuples } from "@/lib/platform/store/bulk";
import { db } from "@/lib/platform/store/current";
import { idList } from "@/lib/platform/store/dialect";
import { sql } from "@/lib/platform/store/statement";
import type { Catalog } from "@/lib/services/datasets/catalog";
import { OBSERVED } from "@/lib/services/ingest/claims";
import { type Revision, remember } from "@/lib/services/revision";

/** An environment's lineage, by dataset id. Retired datasets and edges are not in it. */
export interface Graph {
  /** Differs whenever the edges do. */
  version: string;
  downstream: Links;
  upstream: Links;
  /** For each node with an observed edge that has lapsed, when one was last seen. */
  lapsedAt: ReadonlyMap<number, number>;
  reachOf(id: number): Reach;
}

type StoredEdge = [fromId: number, toId: number, seenAt: number, declared: number];

/** What the next reading starts from. */
interface Kept {
  graph: Graph;
  linked: Linked;
  lapsed: StoredEdge[];
  revision: Revision;
  hour: number;
  retired: string;
}

const SOURCES_AT_ONCE = 1000;

function readEdges(sources: number[]): Promise<StoredEdge[]> {
  return readTuples(
    db(),
    ["fromId", "toId", "seenAt", "declared"],
    sql`FROM (
    SELECT "fromId", "toId", max("declaredAt") AS "seenAt", max(CASE scope WHEN ${OBSERVED} THEN 0 ELSE 1 END) AS declared
    FROM "Edge" WHERE "fromId" IN ${idList(sources)} AND "omittedAt" IS NULL GROUP BY "fromId", "toId") AS live`,
  );
}

function viewGraph(linked: Linked, lapsed: StoredEdge[], consumers: ReadonlySet<number>, version: string): Graph {
  const lapsedAt = new Map<number, number>();
  for (const [fromId, toId, seenAt] of lapsed)
    for (const id of [fromId, toId]) lapsedAt.set(id, Math.max(seenAt, lapsedAt.get(id) ?? 0));
  const isConsumer = (id: number): boolean => consumers.has(id);
  const { downstream, upstream } = linked;
  return { version, downstream, upstream, lapsedAt, reachOf: (id) => reachIn(linked, isConsumer).get(id) ?? NO_REACH };
}

/** Reads the edges of the datasets that have changed. A dataset that retires or goes also takes those that lead to it. */
async function update(catalog: Catalog, withLapsed: boolean, hour: number, previous: Kept | undefined): Promise<Kept> {
  const { entries, byId, revision } = catalog;
  const isLive = (id: number): boolean => (byId.get(id)?.health ?? "retired") !== "retired";
  const consumers = new Set(entries.filter(({ type }) => type !== "dataset").map(({ id }) => id));
  const retired = entries
    .filter(({ health }) => health === "retired")
    .map(({ id }) => id)
    .join();
  const base = previous?.revision.removals === revision.removals ? previous : undefined;
  const isPartial = base?.hour === hour && base.retired === retired && base.revision.data <= revision.data;
  const sources = isPartial
    ? entries.filter((entry) => entry.revision > base.revision.data).map(({ id }) => id)
    : [...entries.map(({ id }) => id), ...(base?.linked.downstream.keys() ?? [])];
  const targets = new Map(sources.map((id): [number, number[]] => [id, []]));
  const lapsed = isPartial ? base.lapsed.filter(([fromId]) => !targets.has(fromId)) : [];
  const now = Date.now();
  for (const edge of await inTurns([...targets.keys()].filter(isLive), SOURCES_AT_ONCE, readEdges)) {
    const [fromId, toId, seenAt, declared] = edge;
    if (!isLive(toId)) continue;
    const isLapsed = !declared && hasLapsed(seenAt, now);
    if (isLapsed) lapsed.push(edge);
    if (withLapsed || !isLapsed) known(targets, fromId).push(toId);
  }
  const linked = relink(base?.linked ?? { downstream: new Map(), upstream: new Map() }, targets, (id) =>
    consumers.has(id),
  );
  const version = linked === base?.linked ? base.graph.version : randomUUID();
  return { graph: viewGraph(linked, lapsed, consumers, version), linked, lapsed, revision, hour, retired };
}

export async function readGraph(catalog: Catalog, withLapsed = false): Promise<Graph> {
  // Edges lapse with no write, so they are all read again each hour.
  const hour = Math.floor(Date.now() / HOUR);
  const key = `graph ${catalog.environment} ${withLapsed}`;
  const version = `${catalog.revision.layout} ${hour}`;
  return (await remember<Kept>(key, version, (previous) => update(catalog, withLapsed, hour, previous))).graph;
}
