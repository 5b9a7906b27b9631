// A later load makes a dataset healthy again, although the delivery that was stopped before it is still missing.
import { ONLY_DELIVERY } from "@/lib/engine/files/deliveries";
import { entryOf } from "@/lib/model/collections";
import { type Db, db } from "@/lib/platform/store/current";
import { idList } from "@/lib/platform/store/dialect";
import { sql } from "@/lib/platform/store/statement";
import { type Catalog, isListed } from "@/lib/services/datasets/catalog";
import { followCatalog } from "@/lib/services/datasets/follow";

/** By dataset id, newest first. A dataset with none is left out. */
export type Unpublished = ReadonlyMap<number, readonly string[]>;

export async function findUnpublished(db: Db, datasetIds: number[]): Promise<Unpublished> {
  const unpublished = new Map<number, string[]>();
  if (datasetIds.length === 0) return unpublished;
  const rows = await db.query<{ datasetId: number; delivery: string }>(sql`
    SELECT s."datasetId", s.delivery FROM (
      SELECT "datasetId", delivery, min(at) AS at FROM "Run"
      WHERE stopped = true AND "datasetId" IN ${idList(datasetIds)} GROUP BY "datasetId", delivery) AS s
    WHERE s.delivery <> ${ONLY_DELIVERY}
      AND NOT EXISTS (SELECT 1 FROM "Run" p
        WHERE p."datasetId" = s."datasetId" AND p.delivery = s.delivery AND p.mode = 'load' AND NOT p.stopped)
      AND NOT EXISTS (SELECT 1 FROM "WrittenOffDelivery" w WHERE w."datasetId" = s."datasetId" AND w.delivery = s.delivery)
    ORDER BY s.at DESC, s.delivery DESC`);
  for (const { datasetId, delivery } of rows) entryOf(unpublished, datasetId, (): string[] => []).push(delivery);
  return unpublished;
}

/** For a whole environment. */
export function readUnpublished(catalog: Catalog): Promise<Unpublished> {
  return followCatalog<Unpublished>(catalog, {
    key: "unpublished",
    begin: () => new Map(),
    async update(before, { gone, come }) {
      const unpublished = new Map(before);
      for (const { id } of gone) unpublished.delete(id);
      const ids = come.filter(isListed).map(({ id }) => id);
      for (const [id, deliveries] of await findUnpublished(db(), ids)) unpublished.set(id, deliveries);
      return unpublished;
    },
  });
}
