import { performance } from "node:perf_hooks";
import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";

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

const LONGEST_WAIT_MS = 200;

/** For work that someone waits for: between its transactions it rests only while the process is busy with other things. */
export async function giveWay(): Promise<void> {
  const until = performance.now() + LONGEST_WAIT_MS;
  let isBusy = true;
  while (isBusy && performance.now() < until) {
    // The caller's own turn must not count.
    await nextTurn();
    const before = performance.eventLoopUtilization();
    await sleep(1);
    isBusy = performance.eventLoopUtilization(before).utilization > 0.5;
  }
}
