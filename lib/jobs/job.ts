/** Background work. Each job has a lane of its own, and never overlaps itself within a process. */
export interface Job {
  /** For the log, and for `wakeJob`. */
  name: string;
  everyMs: number;
  /** `stopping` aborts when the server is asked to stop, which waits for this to end. */
  run(stopping: AbortSignal): Promise<void>;
}
