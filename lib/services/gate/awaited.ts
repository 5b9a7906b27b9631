import { formatTime } from "@/lib/model/format";
import { db } from "@/lib/platform/store/current";
import { idList } from "@/lib/platform/store/dialect";
import { sql } from "@/lib/platform/store/statement";

/** A name like `all` or `orders.csv` is used again each day. One with a date or a serial number is not. */
const NAMES_ONE_DELIVERY = /\d{4}/;

/** Of these datasets, those that have no result as new as `since`, each with a sentence that says so. */
export async function findAwaited(datasetIds: number[], since: number): Promise<Map<number, string>> {
  const awaited = new Map(datasetIds.map((id) => [id, `Nothing has been reported since ${formatTime(since)}.`]));
  if (datasetIds.length === 0) return awaited;
  const reported = await db().query<{ datasetId: number; delivery: string | null; earlier: number }>(sql`
    SELECT n."datasetId", n.delivery, CASE WHEN EXISTS (SELECT 1 FROM "Run" e
      WHERE e."datasetId" = n."datasetId" AND e.delivery = n.delivery AND e.at < ${since} AND NOT e.stopped
    ) THEN 1 ELSE 0 END AS earlier
    FROM (SELECT DISTINCT "datasetId", delivery FROM "Run"
      WHERE "datasetId" IN ${idList(datasetIds)} AND at >= ${since} AND (status <> 'skipped' OR stopped)) AS n`);
  for (const { datasetId, delivery, earlier } of reported) {
    // When no file has come, `sluice check` judges yesterday's again, and that is not today's result.
    if (!earlier || !NAMES_ONE_DELIVERY.test(delivery ?? "")) awaited.delete(datasetId);
    else if (awaited.has(datasetId))
      awaited.set(
        datasetId,
        `No new delivery has come since ${formatTime(since)}; ${delivery} was only checked again.`,
      );
  }
  return awaited;
}
