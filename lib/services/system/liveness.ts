import { SluiceError } from "@/lib/model/errors";
import { MINUTE } from "@/lib/model/time";
import { DONE, type Done } from "@/lib/model/views/common";
import { store } from "@/lib/platform/store/current";
import { readRevision } from "@/lib/services/revision";

const JOBS_RAN = "jobs ran";

export function noteJobsRan(): void {
  store().caches.set(JOBS_RAN, Date.now());
}

export async function checkLiveness(): Promise<Done> {
  await readRevision().catch(() => {
    throw new SluiceError("unavailable", "The store does not answer.");
  });
  if (Number(store().caches.get(JOBS_RAN) ?? 0) < Date.now() - 5 * MINUTE) {
    throw new SluiceError("unavailable", "Background jobs have not run in the last 5 minutes.");
  }
  return DONE;
}
