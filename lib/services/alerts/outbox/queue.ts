import { randomUUID } from "node:crypto";
import type { Alert, Message } from "@/lib/model/alerts/message";
import type { Alert as StoredAlert } from "@/lib/platform/generated/sqlite/client";
import { insertForIds } from "@/lib/platform/store/bulk";
import { textList } from "@/lib/platform/store/dialect";
import { sql } from "@/lib/platform/store/statement";
import type { Transaction } from "@/lib/platform/store/transaction";
import { addDeliveries, type Routed, routeAlerts } from "./route";

type Row = Omit<StoredAlert, "id" | "routedTo">;

const COLUMNS = {
  key: "text",
  incidentId: "int",
  kind: "text",
  team: "text",
  routedTo: "text",
  message: "text",
  queuedAt: "float",
} as const;

async function withoutKnown(tx: Transaction, alerts: Alert[]): Promise<Alert[]> {
  const stored = await tx.query<{ key: string }>(sql`
    SELECT key FROM "Alert" WHERE key IN ${textList(alerts.map(({ id }) => id))}`);
  const seen = new Set(stored.map(({ key }) => key));
  return alerts.filter(({ id }) => !seen.has(id) && seen.add(id));
}

function route(tx: Transaction, alerts: Alert[]): Promise<Routed<Row>[]> {
  const rows = alerts.map(({ id, team, message }) => ({
    key: id,
    incidentId: message.incidentId ?? null,
    kind: message.kind,
    team,
    message: JSON.stringify(message),
    queuedAt: tx.now,
  }));
  return routeAlerts(tx, rows);
}

async function insert(tx: Transaction, routed: Routed<Row>[]): Promise<void> {
  const ids = await insertForIds(tx, "Alert", COLUMNS, routed);
  await addDeliveries(
    tx,
    routed.map((row, index) => ({ ...row, id: ids[index] as number })),
  );
}

/**
 * Queues messages in the transaction that gives cause for them, each through its team's channels or else the fallback
 * team's. One with nowhere to go is recorded all the same.
 */
export async function queueAlerts(tx: Transaction, alerts: Alert[]): Promise<void> {
  const fresh = alerts.length > 0 ? await withoutKnown(tx, alerts) : [];
  if (fresh.length > 0) await insert(tx, await route(tx, fresh));
}

/** Acknowledges or resolves these incidents' PagerDuty alerts, where they have any, and tells no other channel. */
export async function followPages(tx: Transaction, incidentIds: number[], message: Message): Promise<void> {
  if (incidentIds.length === 0) return;
  const alerts = incidentIds.map((incidentId) => ({
    id: `page-${incidentId}-${message.kind}-${randomUUID()}`,
    team: null,
    message: { ...message, incidentId },
  }));
  const owed = (await route(tx, alerts)).flatMap((row) => {
    const channels = row.channels.filter(({ type }) => type === "pagerduty");
    return channels[0] ? { ...row, channels, team: channels[0].team, routedTo: channels[0].team } : [];
  });
  await insert(tx, owed);
}
