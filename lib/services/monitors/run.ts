import type { Entry } from "@/lib/services/datasets/catalog";
import { markChanged } from "@/lib/services/health/changes";
import { changeDatasets } from "@/lib/services/health/refresh";

/** Whether its stored faults may be behind: a run is not judged yet, or a deadline has passed. */
export function isDue({ recheckAt, monitorAt, monitorFrom }: Entry, now: number): boolean {
  return monitorFrom !== null || Math.min(recheckAt ?? Infinity, monitorAt ?? Infinity) <= now;
}

/** Brings these datasets' faults up to date, without waiting for the jobs. */
export async function judgeNow(datasetIds: number[]): Promise<void> {
  await changeDatasets(async (changes) => {
    for (const id of datasetIds) markChanged(changes, id);
  });
}

export async function runMonitors(): Promise<void> {}
