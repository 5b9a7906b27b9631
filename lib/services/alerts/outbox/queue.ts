import { randomUUID } from "node:crypto";
import type { Alert } from "@/lib/model/alerts/message";
import { channelsFor, followsPage, pages, type Route, recipientOf } from "@/lib/model/alerts/routing";
import { groupBy } from "@/lib/model/collections";
import { insertForIds, insertRows } from "@/lib/platform/store/bulk";
import { idList, textList } from "@/lib/platform/store/dialect";
import { sql } from "@/lib/platform/store/statement";
import type { Transaction } from "@/lib/platform/store/transaction";
import { wakeJob } from "@/lib/platform/wake";
import { readRouting } from "@/lib/services/alerts/routing";

export const OUTBOX_JOB = "outbox";

const ALERT_COLUMNS = {
  key: "text",
  incidentId: "int",
  kind: "text",
  team: "text",
  routedTo: "text",
  message: "text",
  queuedAt: "float",
  notBefore: "float",
} as const;

const DELIVERY_COLUMNS = {
  uid: "text",
  alertId: "int",
  incidentId: "int",
  channelId: "int",
  channelType: "text",
  channelName: "text",
  dueAt: "float",
} as const;

async function withoutKnown(tx: Transaction, alerts: Alert[]): Promise<Alert[]> {
  const stored = await tx.query<{ key: string }>(sql`
    SELECT key FROM "Alert" WHERE key IN ${textList(alerts.map(({ id }) => id))}`);
  const seen = new Set(stored.map(({ key }) => key));
  return alerts.filter(({ id }) => !seen.has(id) && seen.add(id));
}

type Paged = Route & { incidentId: number; kind: string };

/** By incident: the last thing that each PagerDuty channel was told of it. */
async function readPaged(tx: Transaction, alerts: Alert[]): Promise<Map<number, Paged[]>> {
  const incidents = alerts.flatMap(({ message }) => (followsPage(message.kind) ? (message.incidentId ?? []) : []));
  if (incidents.length === 0) return new Map();
  const paged = await tx.query<Paged>(sql`
    SELECT c.id, c.team, c.type, c.name, d."incidentId", a.kind
    FROM "Delivery" d JOIN "Channel" c ON c.id = d."channelId" JOIN "Alert" a ON a.id = d."alertId"
    WHERE d.id IN (
      SELECT max(id) FROM "Delivery" WHERE "incidentId" IN ${idList(incidents)} AND "channelType" = 'pagerduty'
      GROUP BY "incidentId", "channelId")`);
  return groupBy(paged, ({ incidentId }) => incidentId);
}

/** Several teams may hear of one recovery, and PagerDuty needs it once. */
function followUps(paged: Paged[], kind: Alert["message"]["kind"]): Route[] {
  const due = followsPage(kind) ? paged.filter((last) => last.kind !== kind && last.kind !== "resolved") : [];
  for (const last of due) last.kind = kind;
  return due;
}

/**
 * Queues messages in the transaction that gives cause for them, each through its team's channels or else the fallback
 * team's. One with nowhere to go is recorded all the same.
 */
export async function queueAlerts(tx: Transaction, alerts: Alert[]): Promise<void> {
  const fresh = alerts.length > 0 ? await withoutKnown(tx, alerts) : [];
  if (fresh.length === 0) return;
  const routing = await readRouting(tx);
  const paged = await readPaged(tx, fresh);
  const rows = fresh.map(({ id, team, message, notBefore = tx.now }) => {
    const { kind, incidentId = null } = message;
    const routedTo = recipientOf(routing, team);
    const channels = channelsFor(routing, routedTo, kind);
    if (incidentId !== null) {
      const told = paged.get(incidentId) ?? [];
      const pagers = channels.filter(({ type }) => type === "pagerduty");
      const others = told.filter((last) => !pagers.some((pager) => pager.id === last.id));
      if (pages(kind)) paged.set(incidentId, [...others, ...pagers.map((pager) => ({ ...pager, incidentId, kind }))]);
      channels.push(...followUps(told, kind));
    }
    return { key: id, incidentId, kind, team, routedTo, message: JSON.stringify(message), notBefore, channels };
  });
  const stamped = rows.map((row) => ({ ...row, queuedAt: tx.now }));
  const ids = await insertForIds(tx, "Alert", ALERT_COLUMNS, stamped);
  const deliveries = rows.flatMap(({ channels, incidentId, notBefore }, index) =>
    channels.map(({ id, type, name }) => ({
      uid: randomUUID(),
      alertId: ids[index],
      incidentId,
      channelId: id,
      channelType: type,
      channelName: name,
      dueAt: notBefore,
    })),
  );
  await insertRows(tx, "Delivery", DELIVERY_COLUMNS, deliveries);
  // The job's claim is a transaction too, so it waits for this one.
  if (deliveries.length > 0) wakeJob(OUTBOX_JOB);
}
