import { IGNORE_KNOWN } from "@/lib/platform/store/bulk";
import { sql } from "@/lib/platform/store/statement";
import type { Belongings } from "@/lib/services/datasets/belongings";

export const RUNBOOK_BELONGINGS: Belongings = {
  tables: ["RunbookStep"],
  async move({ tx }, from, into): Promise<void> {
    await tx.execute(sql`
      INSERT INTO "RunbookStep" ("datasetId", "checkName", step, "typedBy", at)
      SELECT CAST(${into} AS integer), "checkName", step, "typedBy", at FROM "RunbookStep"
      WHERE "datasetId" = ${from} ${IGNORE_KNOWN}`);
  },
};
