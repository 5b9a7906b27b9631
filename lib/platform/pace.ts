import { setTimeout as sleep } from "node:timers/promises";

export type Pace = <Result>(work: () => Promise<Result>) => Promise<Result>;

/** A page waits for a transaction at each of its turns, so a job that ran them back to back would stall it. */
const REST_PER_WORK = 4;

/** Has a job rest after each piece of work, and throw there once it is asked to stop. Without `stopping` it never rests. */
export function pacedFor(stopping: AbortSignal | undefined): Pace {
  return async (work) => {
    const started = performance.now();
    const result = await work();
    if (stopping) await sleep(REST_PER_WORK * (performance.now() - started), undefined, { signal: stopping });
    return result;
  };
}
