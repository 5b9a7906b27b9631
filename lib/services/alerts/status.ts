import type { Actor } from "@/lib/model/actor";
import { recipientOf } from "@/lib/model/alerts/routing";
import { DEFAULT_ENVIRONMENT } from "@/lib/model/names";
import { DAY } from "@/lib/model/time";
import type { AlertingStatus } from "@/lib/model/views/channels";
import { type Db, db } from "@/lib/platform/store/current";
import { authoriseIn } from "@/lib/services/authorise";
import { channelView, readChannelStates } from "./channels/list";
import { readRouting } from "./routing";

/** Of the last day. Only news of a fault counts: a digest or a recovery that nobody got did no harm. */
export function countUnrouted({ prisma }: Db, now: number): Promise<number> {
  const kind = { in: ["opened", "worsened", "reminder", "affected", "cutOff"] };
  return prisma.alert.count({ where: { queuedAt: { gt: now - DAY }, routedTo: null, kind } });
}

/** Whether alerts are getting through. Every viewer may know, since each relies on them. */
export async function readAlertingStatus(actor: Actor): Promise<AlertingStatus> {
  authoriseIn(actor, "viewer", DEFAULT_ENVIRONMENT);
  const now = Date.now();
  const broken = (await readChannelStates(db(), now)).filter(({ brokenSince }) => brokenSince !== null);
  const hasFallback = recipientOf(await readRouting(db()), null, "affected") !== null;
  return {
    broken: broken.map(channelView).map(({ to: _to, endpoint: _endpoint, ...shown }) => shown),
    unrouted: hasFallback ? 0 : await countUnrouted(db(), now),
  };
}
