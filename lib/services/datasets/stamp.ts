import { idList } from "@/lib/platform/store/dialect";
import { sql } from "@/lib/platform/store/statement";
import type { Transaction } from "@/lib/platform/store/transaction";

/** Tells readers that these datasets' names, or the edges that leave them, have changed. They read only those again. */
export async function stampLayout(tx: Transaction, datasetIds: number[]): Promise<void> {
  if (datasetIds.length === 0) return;
  tx.bump("layout");
  await tx.execute(sql`
    UPDATE "Dataset" SET revision = ${tx.revision} WHERE id IN ${idList(datasetIds)} AND revision <> ${tx.revision}`);
}
