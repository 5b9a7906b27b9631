import { setTimeout as sleep } from "node:timers/promises";
import type { Letter } from "@/lib/model/alerts/letter";
import { publicOrigin } from "@/lib/platform/origin";
import { db } from "@/lib/platform/store/current";
import { sendLetter } from "@/lib/services/alerts/send/send";
import { type Claim, claimNext, findDueChannels } from "./claim";
import { settle } from "./settle";

/** All email goes through one server, and Microsoft 365 takes no more connections than this. */
const MAIL_CONNECTIONS = 3;
const LOOK_AGAIN_MS = 250;

function letterOf({ channel, delivery, alert }: Claim): Letter {
  const { incidentId, team, routedTo, queuedAt } = alert;
  return {
    id: delivery.uid,
    thread: incidentId === null ? `sluice-${delivery.uid}` : `sluice-incident-${incidentId}-${channel.uid}`,
    message: JSON.parse(alert.message),
    team,
    routedTo,
    queuedAt,
    origin: publicOrigin(),
  };
}

async function sendNext(channelId: number): Promise<void> {
  const claim = await claimNext(channelId);
  if (!claim) return;
  await settle(claim, await sendLetter(claim.channel, letterOf(claim), JSON.parse(claim.delivery.reached ?? "[]")));
}

/**
 * Sends until nothing is due. Channels send side by side, so one that hangs holds up no other. Once `stopping`
 * aborts it finishes the sends that have begun, since cutting one short could have it sent twice.
 */
export async function deliverDue(stopping?: AbortSignal): Promise<void> {
  const sending = new Map<number, { type: string; done: Promise<void> }>();
  const errors: unknown[] = [];
  const underWay = (): Promise<void>[] => [...sending.values()].map(({ done }) => done);
  try {
    while (!stopping?.aborted && errors.length === 0) {
      const wasIdle = sending.size === 0;
      const due = await findDueChannels(db(), Date.now());
      if (wasIdle && due.length === 0) return;
      let mailing = [...sending.values()].filter(({ type }) => type === "email").length;
      for (const { id, type } of due) {
        if (sending.has(id) || (type === "email" && ++mailing > MAIL_CONNECTIONS)) continue;
        const sent = sendNext(id).catch((error: unknown) => void errors.push(error));
        sending.set(id, { type, done: sent.finally(() => sending.delete(id)) });
      }
      if (sending.size > 0) await Promise.race([...underWay(), sleep(LOOK_AGAIN_MS)]);
    }
  } finally {
    await Promise.all(underWay());
  }
  if (errors.length > 0) throw errors[0];
}
