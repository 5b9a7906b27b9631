import { SluiceError } from "@/lib/model/errors";
import { idList } from "@/lib/platform/store/dialect";
import { literal, sql } from "@/lib/platform/store/statement";
import type { Belongings } from "@/lib/services/datasets/belongings";
import { mergeMasks } from "./masks";
import { JOIN_TABLES, mergeTables } from "./tables/merge";

export const QUARANTINE_BELONGINGS: Belongings = {
  tables: [
    "QuarantineBlock",
    "QuarantineTally",
    "QuarantineAction",
    "QuarantineBatch",
    "Reveal",
    "ColumnMask",
    ...JOIN_TABLES,
  ],

  async erase({ tx }, datasetIds): Promise<void> {
    const blocks = sql`(SELECT id FROM "QuarantineBlock" WHERE "datasetId" IN ${idList(datasetIds)})`;
    await tx.execute(sql`DELETE FROM "QuarantineWork" WHERE id IN ${blocks}`);
    await tx.execute(sql`DELETE FROM "QuarantineOriginal" WHERE id IN ${blocks}`);
  },

  async move({ tx }, from, into): Promise<void> {
    if ((await tx.prisma.quarantineAction.count({ where: { datasetId: { in: [from, into] }, endedAt: null } })) > 0)
      throw new SluiceError(
        "unavailable",
        "Quarantined rows of one of the two are being worked on. Try again when that ends.",
      );
    await mergeMasks(tx, from, into);
    await mergeTables(tx, from, into);
    await tx.prisma.quarantineBlock.updateMany({
      where: { datasetId: from },
      data: { datasetId: into, added: tx.revision, revision: tx.revision },
    });
    await tx.prisma.quarantineAction.updateMany({ where: { datasetId: from }, data: { datasetId: into, key: null } });
    for (const table of ["QuarantineTally", "QuarantineBatch"])
      await tx.execute(sql`UPDATE ${literal(`"${table}"`)} SET "datasetId" = ${into} WHERE "datasetId" = ${from}`);
  },
};
