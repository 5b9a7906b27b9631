import { db } from "@/lib/platform/store/current";

export interface QueueMetrics {
  queued: number;
  running: number;
  oldestWaitSeconds: number;
  /** Datasets whose file has a schedule, and those of them that are paused. */
  schedules: number;
  paused: number;
}

/** Of every server and environment. */
export async function readQueueMetrics(): Promise<QueueMetrics> {
  const { task, schedule } = db().prisma;
  const queued = await task.aggregate({ where: { state: "queued" }, _count: true, _min: { queuedAt: true } });
  const now = Date.now();
  return {
    queued: queued._count,
    running: await task.count({ where: { state: "running" } }),
    oldestWaitSeconds: Math.max(0, now - (queued._min.queuedAt ?? now)) / 1000,
    schedules: await schedule.count({ where: { cron: { not: null } } }),
    paused: await schedule.count({ where: { cron: { not: null }, pausedAt: { not: null } } }),
  };
}
