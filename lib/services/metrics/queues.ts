import { db } from "@/lib/platform/store/current";
import { readChannelStates } from "@/lib/services/alerts/channels/list";
import { countUnrouted } from "@/lib/services/alerts/status";
import { OPEN_BATCHES } from "@/lib/services/quarantine/batches/read";
import { readQueueMetrics } from "@/lib/services/schedule/metrics";
import { type Family, familiesOver, inSeconds, single } from "./family";
import { workerMetrics } from "./workers";

function waited(since: number | null, now: number): number | null {
  return inSeconds(Math.max(0, now - (since ?? now)));
}

async function outboxMetrics(now: number): Promise<Family[]> {
  const channels = await readChannelStates(db(), now);
  const each = familiesOver(channels, ({ id, team, type }) => ({ channel: String(id), team, type }));
  return [
    each("outbox_waiting_messages", "Messages that a channel has yet to send.", ({ waiting }) => waiting),
    each("outbox_oldest_wait_seconds", "How long the oldest of those has waited.", ({ waitingSince }) =>
      waited(waitingSince, now),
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

async function schedulerMetrics(): Promise<Family[]> {
  const { queued, running, oldestWaitSeconds, schedules, paused } = await readQueueMetrics();
  return [
    single("scheduler_queued_checks", "Checks that wait for a server or worker.", queued),
    single("scheduler_running_checks", "Checks that are running.", running),
    single("scheduler_oldest_wait_seconds", "How long the oldest queued check has waited.", oldestWaitSeconds),
    single("scheduler_schedules", "Datasets with a schedule.", schedules),
    single("scheduler_paused_schedules", "Schedules that are paused.", paused),
  ];
}

async function batchMetrics(now: number): Promise<Family[]> {
  const { _count: count, _min: oldest } = await db().prisma.quarantineBatch.aggregate({
    where: OPEN_BATCHES,
    _count: true,
    _min: { at: true },
  });
  return [
    single("quarantine_open_batches", "Released batches that are not delivered yet.", count),
    single("quarantine_oldest_batch_wait_seconds", "How long the oldest of those has waited.", waited(oldest.at, now)),
  ];
}

/** Sluice's own work. It is all read from the store, so every replica gives the same answer. */
export async function queueMetrics(now: number): Promise<Family[]> {
  return [
    ...(await outboxMetrics(now)),
    ...(await schedulerMetrics()),
    ...(await workerMetrics()),
    ...(await batchMetrics(now)),
  ];
}
