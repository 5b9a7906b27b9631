import { isSluiceError, SluiceError } from "@/lib/model/errors";
import { MINUTE } from "@/lib/model/time";
import { DONE, type Done } from "@/lib/model/views/common";
import { outageOf } from "@/lib/platform/outage";
import { readSettings } from "@/lib/platform/settings";
import { store } from "@/lib/platform/store/current";
import { requireRoom } from "@/lib/platform/store/room";
import { readRevision } from "@/lib/services/revision";

const JOBS_RAN = "jobs ran";

export function noteJobsRan(): void {
  store().caches.set(JOBS_RAN, Date.now());
}

export async function checkLiveness(): Promise<Done> {
  await readRevision()
    .then(requireRoom)
    .catch((error: unknown) => {
      const { message = "The store does not answer." } = (isSluiceError(error) ? error : outageOf(error)) ?? {};
      // Anyone may ask, so the answer names no path.
      throw new SluiceError("unavailable", message.replace(readSettings().dataDir, "the data folder"));
    });
  if (Number(store().caches.get(JOBS_RAN) ?? 0) < Date.now() - 5 * MINUTE) {
    throw new SluiceError("unavailable", "Background jobs have not run in the last 5 minutes.");
  }
  return DONE;
}
