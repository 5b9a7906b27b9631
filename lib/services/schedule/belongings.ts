import type { Belongings } from "@/lib/services/datasets/belongings";
import { settleDue } from "./due";

export const SCHEDULE_BELONGINGS: Belongings = {
  tables: ["Schedule", "Task"],
  /** A dataset has one file, so its own stays unless the server has never read it. */
  async move(changes, from, into): Promise<void> {
    const { schedule, task } = changes.tx.prisma;
    const [brought, own] = [
      await schedule.findUnique({ where: { datasetId: from } }),
      await schedule.findUnique({ where: { datasetId: into } }),
    ];
    if (!brought || own?.version) return;
    await schedule.deleteMany({ where: { datasetId: into } });
    await schedule.update({ where: { datasetId: from }, data: { datasetId: into } });
    await task.updateMany({ where: { datasetId: from }, data: { datasetId: into } });
    await settleDue(changes, into);
  },
};
