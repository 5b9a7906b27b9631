import { entryOf } from "@/lib/model/collections";
import { hopsFrom, LAPSE_DAYS } from "@/lib/model/lineage";
import { isImportantBy, type Tier } from "@/lib/model/tier";
import { DAY } from "@/lib/model/time";
import type { Db } from "@/lib/platform/store/current";
import { idList } from "@/lib/platform/store/dialect";
import { sql } from "@/lib/platform/store/statement";
import { OBSERVED } from "@/lib/services/ingest/claims";
import type { Graph } from "@/lib/services/lineage/graph";
import type { Entry } from "./catalog";

/** No dataset has this id. */
const EVERY_CONSUMER = -1;

/** For those who hold the catalog and the graph, which cannot be read inside a transaction. */
export function isImportant({ id, tier }: Pick<Entry, "id" | "tier">, graph: Graph): boolean {
  return isImportantBy(tier, () => graph.reachOf(id).consumers > 0);
}

/** All that leads to a consumer, among these datasets and what is downstream of them. */
async function findFeeders(db: Db, datasetIds: number[]): Promise<ReadonlyMap<number, number>> {
  const isLive = sql`e."omittedAt" IS NULL AND (e.scope <> ${OBSERVED} OR e."declaredAt" > ${Date.now() - LAPSE_DAYS * DAY})
    AND d.id = e."toId" AND d.health <> 'retired'`;
  const edges = await db.query<{ fromId: number; toId: number; type: string }>(sql`
    WITH RECURSIVE below (id) AS (
      SELECT id FROM "Dataset" WHERE id IN ${idList(datasetIds)} AND health <> 'retired'
      UNION SELECT e."toId" FROM below CROSS JOIN "Edge" e CROSS JOIN "Dataset" d WHERE e."fromId" = below.id AND ${isLive})
    SELECT e."fromId", e."toId", d.type FROM below CROSS JOIN "Edge" e CROSS JOIN "Dataset" d
    WHERE e."fromId" = below.id AND ${isLive}`);
  const upstream = new Map<number, number[]>();
  for (const { fromId, toId, type } of edges) {
    entryOf(upstream, type === "dataset" ? toId : EVERY_CONSUMER, (): number[] => []).push(fromId);
  }
  return hopsFrom(EVERY_CONSUMER, upstream);
}

/** Which of these datasets are important. It reads only through `db`, so it is safe inside a transaction. */
export async function findImportant(db: Db, datasetIds: number[]): Promise<Set<number>> {
  const datasets = await db.query<{ id: number; tier: Tier | null }>(sql`
    SELECT id, tier FROM "Dataset" WHERE id IN ${idList(datasetIds)}`);
  const untiered = datasets.filter(({ tier }) => tier === null).map(({ id }) => id);
  const feeders = untiered.length > 0 ? await findFeeders(db, untiered) : new Map();
  return new Set(datasets.filter(({ id, tier }) => isImportantBy(tier, () => feeders.has(id))).map(({ id }) => id));
}
