import { pacedFor } from "@/lib/platform/pace";
import { db } from "@/lib/platform/store/current";
import { changeDatasets } from "@/lib/services/health/refresh";
import { joinRows } from "./join";

/** Does the joining that was too much for one transaction, or had to wait for a steward's action or a merge. */
export async function finishJoins(stopping?: AbortSignal): Promise<void> {
  const paced = pacedFor(stopping);
  const due = { dueFrom: { not: null } };
  for (const { datasetId } of await db().prisma.quarantineTable.findMany({ where: due, select: { datasetId: true } })) {
    const joinSome = (): Promise<boolean> =>
      changeDatasets(async (changes) => {
        const { prisma } = changes.tx;
        const table = await prisma.quarantineTable.findFirst({ where: { datasetId, ...due } });
        if (!table || (await prisma.quarantineAction.count({ where: { datasetId, endedAt: null } })) > 0) return false;
        await joinRows(changes, table, Infinity);
        return true;
      });
    while (await paced(joinSome));
  }
}
