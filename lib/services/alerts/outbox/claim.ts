import { randomUUID } from "node:crypto";
import type { Alert, Channel, Delivery } from "@/lib/platform/generated/sqlite/client";
import type { Db } from "@/lib/platform/store/current";
import { type Statement, sql } from "@/lib/platform/store/statement";
import { type Transaction, transact } from "@/lib/platform/store/transaction";
import { SEND_TIMEOUT_MS } from "@/lib/services/alerts/send/send";

/** Outlasts any send, so it runs out only when its holder has died. */
const LEASE_MS = SEND_TIMEOUT_MS + 10_000;

export interface Claim {
  /** With the lease that is now the claimer's. */
  channel: Channel;
  delivery: Delivery;
  alert: Alert;
}

/**
 * Deliveries `d` that are due, and first in their incident's line. One that has reached some of its recipients holds
 * nothing up, or a single dead address would keep the recovery from all the others.
 */
function isNext(now: number): Statement {
  return sql`d.state = 'waiting' AND d."dueAt" <= ${now} AND NOT EXISTS (
    SELECT 1 FROM "Delivery" e WHERE e.state = 'waiting' AND e."channelId" = d."channelId"
      AND e."incidentId" = d."incidentId" AND e."alertId" < d."alertId" AND e.reached IS NULL)`;
}

export function findDueChannels(db: Db, now: number): Promise<Pick<Channel, "id" | "type">[]> {
  return db.query(sql`
    SELECT id, type FROM "Channel" c WHERE "leaseUntil" <= ${now} AND "pausedUntil" <= ${now}
      AND EXISTS (SELECT 1 FROM "Delivery" d WHERE d."channelId" = c.id AND ${isNext(now)})
    ORDER BY failures, id`);
}

/** So that a channel which was down for a week does not come back with a week of reminders and digests. */
async function isSuperseded(
  tx: Transaction,
  { id, kind, incidentId, team }: Alert,
  channelId: number,
): Promise<boolean> {
  if (kind !== "reminder" && kind !== "digest") return false;
  const newer =
    kind === "reminder"
      ? sql`a."incidentId" = ${incidentId} AND a.kind IN ('reminder', 'resolved')`
      : sql`a.kind = 'digest' AND lower(coalesce(a.team, '')) = lower(${team ?? ""})`;
  const found = await tx.query(sql`
    SELECT a.id FROM "Alert" a JOIN "Delivery" d ON d."alertId" = a.id
    WHERE a.id > ${id} AND d."channelId" = ${channelId} AND d.state IN ('waiting', 'sent') AND ${newer} LIMIT 1`);
  return found.length > 0;
}

/** Leases a channel with its next message, or gives undefined if it has none or is not free. */
export function claimNext(channelId: number): Promise<Claim | undefined> {
  return transact(async (tx) => {
    const { prisma, now } = tx;
    const isFree = { id: channelId, leaseUntil: { lte: now }, pausedUntil: { lte: now } };
    if ((await prisma.channel.count({ where: isFree })) === 0) return undefined;
    // The least tried goes first, so that a message which is always refused holds up only its own incident.
    const [next] = await tx.query<Pick<Delivery, "id" | "alertId">>(sql`
      SELECT id, "alertId" FROM "Delivery" d WHERE "channelId" = ${channelId} AND ${isNext(now)}
      ORDER BY attempts, "alertId" LIMIT 1`);
    if (!next) return undefined;
    const where = { id: next.id };
    const alert = await prisma.alert.findUniqueOrThrow({ where: { id: next.alertId } });
    if (await isSuperseded(tx, alert, channelId)) {
      await prisma.delivery.update({ where, data: { state: "superseded" } });
      return undefined;
    }
    const lease = { lease: randomUUID(), leaseUntil: now + LEASE_MS };
    return {
      channel: await prisma.channel.update({ where: { id: channelId }, data: lease }),
      delivery: await prisma.delivery.update({ where, data: { attempts: { increment: 1 }, triedAt: now } }),
      alert,
    };
  });
}
