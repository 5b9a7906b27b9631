import { db } from "@/lib/platform/store/current";
import { transact } from "@/lib/platform/store/transaction";
import { SYSTEM } from "@/lib/services/authorise";
import { runActions } from "@/lib/services/quarantine/actions/run";
import { queueAction } from "@/lib/services/quarantine/actions/start";
import { findDestination } from "@/lib/services/quarantine/destination";

/** Delivers the waiting batches whose target can now be reached. One that a pipeline has pulled is that pipeline's. */
export async function deliverWaiting(): Promise<void> {
  const unpulled = { stage: "waiting", pulledAt: null };
  for (const { id, datasetId } of await db().prisma.quarantineBatch.findMany({
    where: unpulled,
    select: { id: true, datasetId: true },
    orderBy: { id: "asc" },
  })) {
    if ((await findDestination(datasetId)).how !== "direct") continue;
    await transact(async (tx) => {
      const { count } = await tx.prisma.quarantineBatch.updateMany({
        where: { id, ...unpulled },
        data: { stage: "judging" },
      });
      if (count > 0)
        await queueAction(tx, SYSTEM, await tx.prisma.dataset.findUniqueOrThrow({ where: { id: datasetId } }), {
          kind: "deliver",
          batchId: id,
        });
    });
    void runActions(datasetId);
  }
}
