import { IGNORE_KNOWN } from "@/lib/platform/store/bulk";
import { sql } from "@/lib/platform/store/statement";
import type { Belongings } from "@/lib/services/datasets/belongings";

export const MONITOR_BELONGINGS: Belongings = {
  tables: ["MonitorEpisode", "MonitorExcuse", "MonitorSetting"],
  /** Only what people said moves, and the target's own wins. Verdicts are worked out again from the merged runs. */
  async move({ tx }, from, into): Promise<void> {
    await tx.execute(sql`
      INSERT INTO "MonitorExcuse" ("datasetId", monitor, at, "by", "madeAt")
      SELECT CAST(${into} AS integer), monitor, at, "by", "madeAt" FROM "MonitorExcuse" WHERE "datasetId" = ${from} ${IGNORE_KNOWN}`);
    await tx.execute(sql`
      INSERT INTO "MonitorSetting" ("datasetId", stated, "byHand")
      SELECT CAST(${into} AS integer), '{}', "byHand" FROM "MonitorSetting" WHERE "datasetId" = ${from}
      ON CONFLICT ("datasetId") DO UPDATE SET "byHand" = excluded."byHand" WHERE "MonitorSetting"."byHand" = '{}'`);
  },
};
