import { MINUTE } from "@/lib/model/time";
import { log } from "@/lib/platform/log";
import { sweepHealth } from "@/lib/services/health/sweep";
import { removeAbandonedUploads } from "@/lib/services/imports/receive";
import { noteJobsRan } from "@/lib/services/system/liveness";

const JOBS = [sweepHealth, removeAbandonedUploads];

async function runJobs(): Promise<void> {
  let failed = false;
  for (const job of JOBS) {
    await job().catch(({ name, code }: NodeJS.ErrnoException) => {
      failed = true;
      log.error({ job: job.name, name, code }, "a background job failed, and will be tried again");
    });
  }
  if (!failed) noteJobsRan();
}

/** Runs the jobs once before giving way, so that no page shows health from before a long stop. */
export async function startJobs(): Promise<{ stop(): Promise<void> }> {
  let running = runJobs();
  await running;
  const timer = setInterval(() => {
    running = running.then(runJobs);
  }, MINUTE / 2);
  return {
    stop(): Promise<void> {
      clearInterval(timer);
      return running;
    },
  };
}
