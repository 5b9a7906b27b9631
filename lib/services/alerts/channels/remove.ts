import type { Actor } from "@/lib/model/actor";
import type { ById } from "@/lib/model/views/access";
import { DONE, type Done } from "@/lib/model/views/common";
import type { Alert } from "@/lib/platform/generated/sqlite/client";
import { updateRows } from "@/lib/platform/store/bulk";
import { idList } from "@/lib/platform/store/dialect";
import { sql } from "@/lib/platform/store/statement";
import { transact } from "@/lib/platform/store/transaction";
import { authoriseAdmin } from "@/lib/services/access/caller";
import { addDeliveries, routeAlerts } from "@/lib/services/alerts/outbox/route";
import { audit } from "@/lib/services/audit";
import { channelSubject, requireChannel } from "./list";

/** A message that waited on this channel alone is routed afresh, so removing a broken channel loses none. */
export async function removeChannel(actor: Actor, { id }: ById): Promise<Done> {
  authoriseAdmin(actor);
  await transact(async (tx) => {
    const channel = await requireChannel(tx, id);
    await tx.prisma.channel.delete({ where: { id } });
    const dropped = await tx.query<{ alertId: number }>(sql`
      UPDATE "Delivery" SET state = 'discarded' WHERE state = 'waiting' AND "channelId" = ${id} RETURNING "alertId"`);
    const stranded = await tx.query<Alert>(sql`
      SELECT * FROM "Alert" a WHERE id IN ${idList(dropped.map(({ alertId }) => alertId))}
        AND NOT EXISTS (SELECT 1 FROM "Delivery" d WHERE d."alertId" = a.id AND d.state IN ('waiting', 'sent'))
      ORDER BY id`);
    const routed = await routeAlerts(tx, stranded);
    await updateRows(tx, "Alert", { routedTo: "text" }, routed);
    await addDeliveries(tx, routed);
    await audit(tx, actor, "channel.remove", channelSubject(channel));
  });
  return DONE;
}
