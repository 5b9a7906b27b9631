import { IGNORE_KNOWN } from "@/lib/platform/store/bulk";
import { sql } from "@/lib/platform/store/statement";
import type { Belongings } from "@/lib/services/datasets/belongings";

export const GATE_BELONGINGS: Belongings = {
  tables: ["GateSetting", "GateOverride", "WrittenOffDelivery"],
  // An override does not move: its owner vouched for another dataset than the merged one.
  async move({ tx }, from, into): Promise<void> {
    await tx.execute(sql`
      INSERT INTO "WrittenOffDelivery" ("datasetId", delivery)
      SELECT CAST(${into} AS integer), delivery FROM "WrittenOffDelivery" WHERE "datasetId" = ${from} ${IGNORE_KNOWN}`);
    await tx.execute(sql`
      INSERT INTO "GateSetting" ("datasetId", "byHand")
      SELECT CAST(${into} AS integer), "byHand" FROM "GateSetting" WHERE "datasetId" = ${from}
      ON CONFLICT ("datasetId") DO UPDATE SET "byHand" = coalesce("GateSetting"."byHand", excluded."byHand")`);
  },
};
