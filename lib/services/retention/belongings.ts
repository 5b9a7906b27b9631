import { sql } from "@/lib/platform/store/statement";
import type { Belongings } from "@/lib/services/datasets/belongings";
import { parseDay, readDays, writeDays } from "@/lib/services/health/rollups";
import { addThinnedDays, readThinnedDays } from "./thinned-days";

export const RETENTION_BELONGINGS: Belongings = {
  tables: ["ThinnedDay"],

  async move({ tx }, from, into): Promise<void> {
    const source = await tx.prisma.dataset.findUniqueOrThrow({ where: { id: from } });
    const target = await tx.prisma.dataset.findUniqueOrThrow({ where: { id: into } });
    const thinnedBefore = Math.max(source.thinnedBefore, target.thinnedBefore);
    if (thinnedBefore === 0) return;
    await tx.prisma.dataset.update({ where: { id: into }, data: { thinnedBefore } });
    await addThinnedDays(tx, into, await readThinnedDays(tx, sql`"datasetId" = ${from}`));
    // A thinned day's health cannot be judged again, so the source's stands until the target has its own.
    const first = await tx.prisma.datasetDay.findFirst({ where: { datasetId: into }, orderBy: { day: "asc" } });
    const until = Math.min(first?.day ?? Infinity, thinnedBefore);
    const days = (await readDays(tx, [{ datasetId: from, day: 0 }])).filter(({ day }) => day < until).map(parseDay);
    const { environment, filedUnder: owner } = target;
    await writeDays(tx, [{ datasetId: into, environment, before: { owner, days: [] }, after: { owner, days } }]);
  },
};
