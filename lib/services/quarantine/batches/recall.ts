import type { Actor } from "@/lib/model/actor";
import { SluiceError } from "@/lib/model/errors";
import type { ActionView, Recall } from "@/lib/model/views/quarantine-actions";
import { transact } from "@/lib/platform/store/transaction";
import { authorise } from "@/lib/services/authorise";
import { answerFor, queueAction } from "@/lib/services/quarantine/actions/start";
import { openSightById } from "@/lib/services/quarantine/sight";
import { findBatch } from "./pull";
import { isRecallable } from "./read";

/** Puts a waiting batch's rows back into the queue, with their repairs. */
export async function recallBatch(actor: Actor, { id, wait }: Recall): Promise<ActionView> {
  authorise(actor, "steward");
  const sight = await openSightById(actor, (await findBatch(id)).datasetId);
  const action = await transact(async (tx) => {
    if (!isRecallable(await tx.prisma.quarantineBatch.findUniqueOrThrow({ where: { id } })))
      throw new SluiceError(
        "conflict",
        `Batch ${id} cannot be recalled: it is not waiting, or its rows may be in the target already.`,
      );
    await tx.prisma.quarantineBatch.update({ where: { id }, data: { stage: "closing" } });
    return queueAction(tx, actor, sight.dataset, { kind: "recall", batchId: id });
  });
  return answerFor(sight, action, wait);
}
