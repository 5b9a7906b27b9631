import { MINUTE } from "@/lib/model/time";
import { log } from "@/lib/platform/log";
import { outageOf } from "@/lib/platform/outage";
import { removeAbandonedScratch } from "@/lib/platform/scratch";
import { wakes } from "@/lib/platform/wake";
import { sweepHealth } from "@/lib/services/health/sweep";
import { noteJobsRan } from "@/lib/services/system/liveness";
import { ALERT_JOBS } from "./alerts";
import { INCIDENT_JOBS } from "./incidents";
import type { Job } from "./job";
import { MONITOR_JOBS } from "./monitors";
import { PULL_JOBS } from "./pulls";
import { QUARANTINE_JOBS } from "./quarantine";
import { RETENTION_JOBS } from "./retention";
import { SCHEDULE_JOBS } from "./schedule";
import { SCHEMA_JOBS } from "./schemas";
import { STREAM_JOBS } from "./streams";

const UPKEEP: Job = {
  name: "upkeep",
  everyMs: MINUTE / 2,
  async run(): Promise<void> {
    await sweepHealth();
    await removeAbandonedScratch();
    noteJobsRan();
  },
};

const JOBS = [
  ...QUARANTINE_JOBS,
  ...MONITOR_JOBS,
  ...SCHEDULE_JOBS,
  ...INCIDENT_JOBS,
  ...ALERT_JOBS,
  ...STREAM_JOBS,
  ...PULL_JOBS,
  ...SCHEMA_JOBS,
  ...RETENTION_JOBS,
];

interface Lane {
  first: Promise<void>;
  stop(): Promise<void>;
}

function startLane(job: Job, stopping: AbortSignal): Lane {
  let running = Promise.resolve();
  let isQueued = false;
  let lastCause: string | undefined;
  function queue(): void {
    if (isQueued) return;
    isQueued = true;
    running = running.then(async () => {
      isQueued = false;
      if (stopping.aborted) return;
      try {
        await job.run(stopping);
        lastCause = undefined;
      } catch (error) {
        const { name, code } = error as NodeJS.ErrnoException;
        const cause = outageOf(error)?.message;
        // An outage would otherwise write several lines a second, perhaps to the disk that is full.
        if (stopping.aborted || (cause && cause === lastCause)) return;
        lastCause = cause;
        log.error({ job: job.name, name, code, cause }, "a background job failed, and will be tried again");
      }
    });
  }
  const timer = setInterval(queue, job.everyMs);
  wakes().on(job.name, queue);
  queue();
  return {
    first: running,
    stop(): Promise<void> {
      clearInterval(timer);
      wakes().off(job.name, queue);
      return running;
    },
  };
}

/** Sweeps health once before giving way, so that no page shows it from before a long stop. */
export async function startJobs(): Promise<{ stop(): Promise<void> }> {
  const stopping = new AbortController();
  const upkeep = startLane(UPKEEP, stopping.signal);
  await upkeep.first;
  const lanes = [upkeep, ...JOBS.map((job) => startLane(job, stopping.signal))];
  return {
    async stop(): Promise<void> {
      stopping.abort();
      await Promise.all(lanes.map((lane) => lane.stop()));
    },
  };
}
