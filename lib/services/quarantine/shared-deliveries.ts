import { sumBy } from "@/lib/model/collections";
import { SluiceError } from "@/lib/model/errors";
import { counted, formatList } from "@/lib/model/format";
import type { Db } from "@/lib/platform/store/current";
import { sql } from "@/lib/platform/store/statement";
import { ANY_REASON } from "./tally";

/**
 * After a merge, the newer of two loads of one delivery replaces the older. Unless both read the same data, nothing
 * says whether the older's pending rows were mended since, or are of another feed and have no other copy.
 */
export async function refuseSupersedingByMerge(db: Db, one: number, other: number): Promise<void> {
  const loads = await db.query<{ name: string; delivery: string; pending: number }>(sql`
    SELECT d.name, o.delivery, t.pending FROM "QuarantineTally" t CROSS JOIN "Run" o CROSS JOIN "Dataset" d
    WHERE t."datasetId" IN (${one}, ${other}) AND t.reason = ${ANY_REASON} AND t.pending > 0 AND o.id = t."runId"
      AND d.id = o."datasetId" AND EXISTS (
        SELECT 1 FROM "Run" n WHERE n."datasetId" IN (${one}, ${other}) AND n."datasetId" <> o."datasetId"
          AND n.delivery = o.delivery AND n.mode = 'load' AND NOT n.stopped AND NOT n.replaced AND n.at >= o.at
          AND NOT coalesce(n."dataVersion" = o."dataVersion", false))
    ORDER BY o.at`);
  if (loads.length === 0) return;
  const rows = counted(
    sumBy(loads, ({ pending }) => pending),
    "pending row",
  );
  const which = formatList(loads.map(({ name, delivery }) => `${delivery} of ${name}`));
  throw new SluiceError(
    "conflict",
    `Both have loads of one delivery, so the merge would supersede ${rows}, in ${which}. Release or discard those first.`,
  );
}
