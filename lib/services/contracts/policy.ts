import { isTopic } from "@/lib/model/contract/source";
import { HOUR } from "@/lib/model/time";
import { settleGate } from "@/lib/services/gate/settings";
import { type Changes, markChanged, markRewritten } from "@/lib/services/health/changes";
import { settleMonitors } from "@/lib/services/monitors/settings";
import { endStream } from "@/lib/services/streams/belongings";
import { findCurrent } from "./find";

/** Gives a dataset the drop limit, interval, tier and monitors of its current contract, where nobody has set one by hand. */
export async function settlePolicy(changes: Changes, id: number): Promise<void> {
  const { tx } = changes;
  const dataset = await tx.prisma.dataset.findUniqueOrThrow({ where: { id } });
  const contract = (await findCurrent(tx, id))?.contract;
  const { maxDropRate = null, freshness, tier = null, gate } = contract ?? {};
  await settleGate(tx, id, gate);
  await settleMonitors(changes, id, contract, dataset.intervalByHand);
  const isStream = isTopic(contract?.source);
  if (!isStream) await endStream(changes, id);
  // A stream has one run an hour, and judges its own freshness.
  const statedHours = freshness && !isStream ? freshness.within / HOUR : null;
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
