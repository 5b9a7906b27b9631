import { routeOf } from "@/lib/model/incidents/policy";
import { DEFAULT_ENVIRONMENT } from "@/lib/model/names";
import { db } from "@/lib/platform/store/current";
import { sql } from "@/lib/platform/store/statement";
import { readCatalog } from "@/lib/services/datasets/catalog";
import { findImportant } from "@/lib/services/datasets/importance";
import { judgeAgain } from "@/lib/services/health/sweep";

/**
 * A new consumer makes all that is upstream important without touching it. A learned verdict there leaves the digest,
 * so it has to be noted again to open its incident.
 */
export async function noteNewlyImportant(): Promise<void> {
  const { datasets } = await readCatalog(DEFAULT_ENVIRONMENT);
  const troubles = await db().query<{ datasetId: number }>(sql`
    SELECT "datasetId" FROM "Trouble" WHERE "recoveredAt" IS NULL`);
  const inIncident = new Set(troubles.map(({ datasetId }) => datasetId));
  const flagged = datasets
    .filter(({ faults }) => faults.some((fault) => routeOf(fault, true) !== routeOf(fault, false)))
    .map(({ id }) => id)
    .filter((id) => !inIncident.has(id));
  if (flagged.length > 0) await judgeAgain([...(await findImportant(db(), flagged))]);
}
