import type { Actor } from "@/lib/model/actor";
import { DONE, type Done } from "@/lib/model/views/common";
import type { MaskChange } from "@/lib/model/views/quarantine";
import { IGNORE_KNOWN } from "@/lib/platform/store/bulk";
import { sql } from "@/lib/platform/store/statement";
import { transact } from "@/lib/platform/store/transaction";
import { audit } from "@/lib/services/audit";
import { loadDataset, subjectOf } from "@/lib/services/datasets/load";
import { requireSight } from "./guard";

/** Clears a column for all who may see the dataset's rows, or masks it again. */
export function changeMask(actor: Actor, { dataset: name, environment, column, masked }: MaskChange): Promise<Done> {
  return transact(async (tx) => {
    const dataset = await loadDataset(tx, actor, "steward", { name, environment });
    requireSight(actor, dataset);
    const changed = await tx.execute(
      masked
        ? sql`DELETE FROM "ClearedColumn" WHERE "datasetId" = ${dataset.id} AND "column" = ${column}`
        : sql`INSERT INTO "ClearedColumn" ("datasetId", "column") VALUES (${dataset.id}, ${column}) ${IGNORE_KNOWN}`,
    );
    if (changed > 0) await audit(tx, actor, masked ? "column.mask" : "column.clear", subjectOf(dataset), column);
    return DONE;
  });
}
