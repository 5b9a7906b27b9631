import { randomUUID } from "node:crypto";
import type { MessageKind } from "@/lib/model/alerts/message";
import { channelsFor, followsPage, type Route, recipientOf } from "@/lib/model/alerts/routing";
import { entryOf } from "@/lib/model/collections";
import type { Alert } from "@/lib/platform/generated/sqlite/client";
import { insertRows } from "@/lib/platform/store/bulk";
import { idList } from "@/lib/platform/store/dialect";
import { sql } from "@/lib/platform/store/statement";
import type { Transaction } from "@/lib/platform/store/transaction";
import { readRouting } from "@/lib/services/alerts/routing";
import { wakeOutbox } from "./wake";

type Routable = Pick<Alert, "incidentId" | "kind" | "team">;
export type Routed<Row> = Row & { routedTo: string | null; channels: Route[] };

/** By incident, then by PagerDuty channel: the kind of message that it was last given. */
type Paged = Map<number | null, Map<number, string>>;

const COLUMNS = {
  uid: "text",
  alertId: "int",
  incidentId: "int",
  channelId: "int",
  channelType: "text",
  channelName: "text",
  dueAt: "float",
} as const;

async function readPaged(tx: Transaction, alerts: Routable[]): Promise<Paged> {
  const paged: Paged = new Map();
  const incidents = alerts.flatMap(({ kind, incidentId }) =>
    followsPage(kind as MessageKind) ? (incidentId ?? []) : [],
  );
  if (incidents.length === 0) return paged;
  const told = await tx.query<{ incidentId: number; channelId: number; kind: string }>(sql`
    SELECT d."incidentId", d."channelId", a.kind FROM "Delivery" d JOIN "Alert" a ON a.id = d."alertId"
    WHERE d."incidentId" IN ${idList(incidents)} AND d."channelType" = 'pagerduty' ORDER BY a.id`);
  for (const { incidentId, channelId, kind } of told) entryOf(paged, incidentId, () => new Map()).set(channelId, kind);
  return paged;
}

function audienceKey({ incidentId, team }: Omit<Routable, "kind">): string {
  return `${incidentId} ${team?.toLowerCase() ?? ""}`;
}

/** Of the incidents that have recovered, the teams that were given a notice. */
async function readNoticed(tx: Transaction, alerts: Routable[]): Promise<Set<string>> {
  const incidents = alerts.flatMap(({ kind, incidentId }) => (kind === "resolved" ? (incidentId ?? []) : []));
  if (incidents.length === 0) return new Set();
  const notices = await tx.query<Omit<Routable, "kind">>(sql`
    SELECT "incidentId", team FROM "Alert" WHERE "incidentId" IN ${idList(incidents)} AND kind = 'affected'`);
  return new Set(notices.map(audienceKey));
}

/** Picks each alert's channels: its team's, or else the fallback team's. */
export async function routeAlerts<Row extends Routable>(tx: Transaction, alerts: Row[]): Promise<Routed<Row>[]> {
  const routing = await readRouting(tx);
  const paged = await readPaged(tx, alerts);
  const noticed = await readNoticed(tx, alerts);
  return alerts.map((alert) => {
    const kind = alert.kind as MessageKind;
    // The notice of a team with only PagerDuty went to the fallback team, and promised word of the recovery.
    const followsNotice = kind === "resolved" && noticed.has(audienceKey(alert));
    const routedTo = recipientOf(routing, alert.team, followsNotice ? "affected" : kind);
    const told = entryOf(paged, alert.incidentId, () => new Map<number, string>());
    // Several teams may hear of one recovery, and PagerDuty needs it once.
    const isOwed = ({ id }: Route): boolean => told.has(id) && told.get(id) !== kind && told.get(id) !== "resolved";
    const followed = followsPage(kind) ? routing.channels.filter(isOwed) : [];
    const channels = [...channelsFor(routing, routedTo, kind), ...followed];
    for (const { id, type } of channels) if (type === "pagerduty") told.set(id, kind);
    return { ...alert, routedTo, channels };
  });
}

export async function addDeliveries(tx: Transaction, alerts: Routed<Routable & { id: number }>[]): Promise<void> {
  const deliveries = alerts.flatMap(({ id: alertId, channels, incidentId }) =>
    channels.map(({ id, type, name }) => ({
      uid: randomUUID(),
      alertId,
      incidentId,
      channelId: id,
      channelType: type,
      channelName: name,
      dueAt: tx.now,
    })),
  );
  if ((await insertRows(tx, "Delivery", COLUMNS, deliveries)) > 0) wakeOutbox();
}
