import type { Db } from "@/lib/platform/store/current";
import { sql } from "@/lib/platform/store/statement";

/** Deletes what profiles hold of the values of columns that are no longer cleared. Call it when masks change. */
export async function forgetMaskedValues(db: Db, datasetId: number): Promise<void> {
  const cleared = sql`(SELECT "column" FROM "ColumnMask" WHERE "datasetId" = ${datasetId} AND NOT masked)`;
  const isSegmentedByMasked = sql`"datasetId" = ${datasetId} AND "segmentBy" IS NOT NULL AND "segmentBy" NOT IN ${cleared}`;
  await db.execute(sql`
    DELETE FROM "ProfileColumn" WHERE part > 0 AND "profileId" IN (SELECT id FROM "Profile" WHERE ${isSegmentedByMasked})`);
  await db.execute(sql`UPDATE "Profile" SET "segmentBy" = NULL, segments = NULL WHERE ${isSegmentedByMasked}`);
  await db.execute(sql`
    UPDATE "ProfileColumn" SET shape = NULL WHERE "datasetId" = ${datasetId} AND shape IS NOT NULL AND name NOT IN ${cleared}`);
}
