import { performance } from "node:perf_hooks";
import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import { chunksOf } from "@/lib/model/collections";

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

/** A long read in pieces, so that other requests are served in between. */
export async function inTurns<Item, Row>(
  items: readonly Item[],
  atOnce: number,
  read: (some: Item[]) => Promise<Row[]>,
): Promise<Row[]> {
  const rows: Row[] = [];
  for (const [position, some] of chunksOf(items, atOnce).entries()) {
    if (position > 0) await nextTurn();
    for (const row of await read(some)) rows.push(row);
  }
  return rows;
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
