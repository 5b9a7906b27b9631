// Keeps this server's share of the queue running.
import { log } from "@/lib/platform/log";
import { wakeJob } from "@/lib/platform/wake";
import { expireLeases } from "@/lib/services/schedule/finish";
import { type Assignment, claimTask, findLeases } from "@/lib/services/schedule/leases";
import { readRunLimits } from "@/lib/services/schedule/limits";
import { DISPATCH } from "@/lib/services/schedule/queue";
import { queueDueSlots } from "@/lib/services/schedule/slots";
import { runAttempt } from "./attempt";

export class Dispatcher {
  /** By lease. */
  private readonly running = new Map<string, { abort: AbortController; ended: Promise<void> }>();

  private start(assignment: Assignment): void {
    const abort = new AbortController();
    const ended = runAttempt(assignment, abort.signal)
      .catch(({ name, code }: NodeJS.ErrnoException) =>
        log.error({ name, code }, "a task's end was not stored, so it will be tried again"),
      )
      .finally(() => {
        this.running.delete(assignment.lease);
        wakeJob(DISPATCH);
      });
    this.running.set(assignment.lease, { abort, ended });
  }

  /** Calls must not overlap. */
  async tick(stopping?: AbortSignal): Promise<void> {
    await expireLeases();
    if (this.running.size > 0) {
      const held = await findLeases();
      for (const [lease, { abort }] of this.running) if (!held.has(lease)) abort.abort();
    }
    await queueDueSlots();
    while (this.running.size < readRunLimits().concurrency && !stopping?.aborted) {
      const assignment = await claimTask();
      if (!assignment) return;
      this.start(assignment);
    }
  }

  /** Settles when the attempts that are running now have ended. */
  async settled(): Promise<void> {
    await Promise.all(Array.from(this.running.values(), ({ ended }) => ended));
  }

  /** Kills the children, and hands their tasks back to the queue. */
  stop(): Promise<void> {
    for (const { abort } of this.running.values()) abort.abort();
    return this.settled();
  }
}
