import { IGNORE_KNOWN } from "@/lib/platform/store/bulk";
import { sql } from "@/lib/platform/store/statement";
import type { Belongings } from "@/lib/services/datasets/belongings";

export const MARK_BELONGINGS: Belongings = {
  tables: ["Mark"],
  async move({ tx }, from, into): Promise<void> {
    await tx.execute(sql`
      INSERT INTO "Mark" ("datasetId", key, value, turn)
      SELECT CAST(${into} AS integer), key, value, turn FROM "Mark" WHERE "datasetId" = ${from} ${IGNORE_KNOWN}`);
  },
};
