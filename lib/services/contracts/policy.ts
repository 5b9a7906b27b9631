import { HOUR } from "@/lib/model/time";
import { type Changes, markChanged, markRewritten } from "@/lib/services/health/changes";
import { findCurrent } from "./find";

/** Gives a dataset the drop limit, interval and tier of its current contract, where nobody has set one by hand. */
export async function settlePolicy(changes: Changes, id: number): Promise<void> {
  const { tx } = changes;
  const dataset = await tx.prisma.dataset.findUniqueOrThrow({ where: { id } });
  const { maxDropRate = null, freshness, tier = null } = (await findCurrent(tx, id))?.contract ?? {};
  const statedHours = freshness ? freshness.within / HOUR : null;
  const dropLimit = dataset.dropLimitByHand ? dataset.dropLimit : maxDropRate;
  const intervalHours = dataset.intervalByHand ? dataset.intervalHours : statedHours;
  if (!dataset.tierByHand && tier !== dataset.tier) {
    await tx.prisma.dataset.update({ where: { id }, data: { tier } });
    markChanged(changes, id);
  }
  if (dropLimit === dataset.dropLimit && intervalHours === dataset.intervalHours) return;
  await tx.prisma.dataset.update({ where: { id }, data: { dropLimit, intervalHours } });
  markRewritten(changes, id, 0);
}
