import type { Actor } from "@/lib/model/actor";
import { SluiceError } from "@/lib/model/errors";
import type { ById } from "@/lib/model/views/access";
import { DONE, type Done } from "@/lib/model/views/common";
import { transact } from "@/lib/platform/store/transaction";
import { authoriseAdmin } from "@/lib/services/access/caller";
import { channelSubject, requireChannel } from "@/lib/services/alerts/channels/list";
import { audit } from "@/lib/services/audit";
import { resumeChannels } from "./resume";
import { wakeOutbox } from "./wake";

export async function retryChannel(actor: Actor, { id }: ById): Promise<Done> {
  authoriseAdmin(actor);
  await transact(async (tx) => {
    await audit(tx, actor, "channel.retry", channelSubject(await requireChannel(tx, id)));
    await resumeChannels(tx, [id]);
  });
  return DONE;
}

/** Sluice never gives up on a message, so an admin must be able to. */
export async function discardDelivery(actor: Actor, { id }: ById): Promise<Done> {
  authoriseAdmin(actor);
  await transact(async (tx) => {
    const delivery = await tx.prisma.delivery.findUnique({ where: { id } });
    if (!delivery) throw new SluiceError("not_found", `There is no delivery ${id}.`);
    if (delivery.state !== "waiting") throw new SluiceError("conflict", `Delivery ${id} is already ${delivery.state}.`);
    await tx.prisma.delivery.update({ where: { id }, data: { state: "discarded" } });
    const alert = await tx.prisma.alert.findUniqueOrThrow({ where: { id: delivery.alertId } });
    await audit(tx, actor, "alerts.discard", alert.key, `through ${delivery.channelName}`);
    wakeOutbox();
  });
  return DONE;
}
