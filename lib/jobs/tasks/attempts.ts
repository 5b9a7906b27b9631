import type { Assignment } from "@/lib/model/task-protocol";
import { log } from "@/lib/platform/log";
import { runAttempt } from "./attempt";
import type { Desk } from "./desk";

/** The attempts that one server or worker is running. */
export class Attempts {
  /** By lease. */
  private readonly running = new Map<string, { abort: AbortController; ended: Promise<void> }>();

  constructor(
    private readonly desk: Desk,
    private readonly onEnded?: () => void,
  ) {}

  get leases(): string[] {
    return [...this.running.keys()];
  }

  start(assignment: Assignment): void {
    const abort = new AbortController();
    const ended = runAttempt(this.desk, assignment, abort.signal)
      .catch(({ name, code }: NodeJS.ErrnoException) =>
        log.error({ name, code }, "a task's end was not stored, so it will be tried again"),
      )
      .finally(() => {
        this.running.delete(assignment.lease);
        this.onEnded?.();
      });
    this.running.set(assignment.lease, { abort, ended });
  }

  /** Kills the children of all other leases. */
  keepOnly(held: string[]): void {
    for (const [lease, { abort }] of this.running) if (!held.includes(lease)) abort.abort();
  }

  /** Settles when the attempts that are running now have ended. */
  async settled(): Promise<void> {
    await Promise.all(Array.from(this.running.values(), ({ ended }) => ended));
  }

  /** Kills the children, and hands their tasks back to the queue. */
  stop(): Promise<void> {
    this.keepOnly([]);
    return this.settled();
  }
}
