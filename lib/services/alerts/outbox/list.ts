import type { Actor } from "@/lib/model/actor";
import type { Message } from "@/lib/model/alerts/message";
import type { ChannelType } from "@/lib/model/alerts/routing";
import { groupBy } from "@/lib/model/collections";
import { isoTime, isoTimeOrNull } from "@/lib/model/time";
import type { AlertsQuery, AlertView, DeliveryView } from "@/lib/model/views/alerts";
import type { Page } from "@/lib/model/views/common";
import type { Alert, Delivery } from "@/lib/platform/generated/sqlite/client";
import { type Db, db } from "@/lib/platform/store/current";
import { idList } from "@/lib/platform/store/dialect";
import { NOTHING, sql } from "@/lib/platform/store/statement";
import { authoriseAdmin } from "@/lib/services/access/caller";

type Row = Delivery & { pausedUntil: number | null };

function deliveryView(row: Row): DeliveryView {
  const isWaiting = row.state === "waiting";
  return {
    id: row.id,
    channel: row.channelName,
    type: row.channelType as ChannelType,
    state: isWaiting && row.error !== null ? "retrying" : (row.state as DeliveryView["state"]),
    attempts: row.attempts,
    error: row.error,
    sentAt: isoTimeOrNull(row.sentAt),
    nextAttemptAt: isWaiting ? isoTime(Math.max(row.dueAt, row.pausedUntil ?? 0)) : null,
  };
}

function stateOf({ routedTo, kind }: Alert, deliveries: DeliveryView[]): AlertView["state"] {
  const worst = (["retrying", "waiting", "sent"] as const).find((state) => deliveries.some((d) => d.state === state));
  return worst ?? (routedTo === null && kind !== "acknowledged" ? "unrouted" : "skipped");
}

async function viewsOf(db: Db, alerts: Alert[]): Promise<AlertView[]> {
  const rows = await db.query<Row>(sql`
    SELECT d.*, c."pausedUntil" FROM "Delivery" d LEFT JOIN "Channel" c ON c.id = d."channelId"
    WHERE d."alertId" IN ${idList(alerts.map(({ id }) => id))} ORDER BY d.id`);
  const byAlert = groupBy(rows, ({ alertId }) => alertId);
  return alerts.map((alert) => {
    const { kind, title, path }: Message = JSON.parse(alert.message);
    const { key, incidentId, team, routedTo, queuedAt } = alert;
    const deliveries = (byAlert.get(alert.id) ?? []).map(deliveryView);
    const state = stateOf(alert, deliveries);
    return { id: key, kind, title, path, incidentId, team, routedTo, state, queuedAt: isoTime(queuedAt), deliveries };
  });
}

/** Oldest first. It holds no secret, so any viewer may see it. */
export async function listIncidentAlerts(db: Db, incidentIds: number[]): Promise<AlertView[]> {
  return viewsOf(
    db,
    await db.prisma.alert.findMany({ where: { incidentId: { in: incidentIds } }, orderBy: { id: "asc" } }),
  );
}

const FILTERS = {
  unsent: sql`AND id IN (SELECT "alertId" FROM "Delivery" WHERE state = 'waiting')`,
  unrouted: sql`AND "routedTo" IS NULL AND kind <> 'acknowledged'`,
};

/** Newest first. */
export async function listAlerts(actor: Actor, { limit, cursor, state }: AlertsQuery): Promise<Page<AlertView>> {
  authoriseAdmin(actor);
  const alerts = await db().query<Alert>(sql`
    SELECT * FROM "Alert" WHERE true ${cursor ? sql`AND id < ${cursor}` : NOTHING} ${state ? FILTERS[state] : NOTHING}
    ORDER BY id DESC LIMIT ${limit + 1}`);
  const shown = alerts.slice(0, limit);
  return { items: await viewsOf(db(), shown), next: alerts.length > limit ? String(shown.at(-1)?.id) : null };
}
