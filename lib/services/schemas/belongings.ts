import type { Belongings } from "@/lib/services/datasets/belongings";

export const SCHEMA_BELONGINGS: Belongings = {
  tables: ["MonitoredTable"],
  async move({ tx }, from, into): Promise<void> {
    await tx.prisma.monitoredTable.updateMany({ where: { datasetId: from }, data: { datasetId: into } });
  },
};
