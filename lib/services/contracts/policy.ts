import { HOUR } from "@/lib/model/time";
import { type Changes, markRewritten } from "@/lib/services/health/changes";
import { findCurrent } from "./find";

/** Gives a dataset the drop limit and interval of its current contract, where nobody has set one by hand. */
export async function settlePolicy(changes: Changes, id: number): Promise<void> {
  const { tx } = changes;
  const dataset = await tx.prisma.dataset.findUniqueOrThrow({ where: { id } });
  const { maxDropRate = null, freshness } = (await findCurrent(tx, id))?.contract ?? {};
  const statedHours = freshness ? freshness.within / HOUR : null;
  const dropLimit = dataset.dropLimitByHand ? dataset.dropLimit : maxDropRate;
  const intervalHours = dataset.intervalByHand ? dataset.intervalHours : statedHours;
  if (dropLimit === dataset.dropLimit && intervalHours === dataset.intervalHours) return;
  await tx.prisma.dataset.update({ where: { id }, data: { dropLimit, intervalHours } });
  markRewritten(changes, id, 0);
}
