import { db } from "@/lib/platform/store/current";
import { readChannelStates } from "@/lib/services/alerts/channels/list";
import { countUnrouted } from "@/lib/services/alerts/status";
import { type Family, familiesOver, inSeconds, single } from "./family";

async function outboxMetrics(now: number): Promise<Family[]> {
  const channels = await readChannelStates(db(), now);
  const each = familiesOver(channels, ({ id, team, type }) => ({ channel: String(id), team, type }));
  return [
    each("outbox_waiting_messages", "Messages that a channel has yet to send.", ({ waiting }) => waiting),
    each("outbox_oldest_wait_seconds", "How long ago the oldest of those was due.", ({ waitingSince }) =>
      inSeconds(Math.max(0, now - (waitingSince ?? now))),
    ),
    each("outbox_channel_broken", "1 while a message that it failed to send waits.", ({ brokenSince }) =>
      Number(brokenSince !== null),
    ),
    each("outbox_sent_total", "Messages sent.", ({ sentTotal }) => sentTotal),
    each("outbox_failures_total", "Attempts that failed.", ({ failedTotal }) => failedTotal),
    single(
      "outbox_unrouted_alerts",
      "Alerts of the last 24 hours that had nowhere to go.",
      await countUnrouted(db(), now),
    ),
  ];
}

/** Sluice's own work. It is all read from the store, so every replica gives the same answer. */
export async function queueMetrics(now: number): Promise<Family[]> {
  return [...(await outboxMetrics(now))];
}
