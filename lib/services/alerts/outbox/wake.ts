import { store } from "@/lib/platform/store/current";
import { wakeJob } from "@/lib/platform/wake";

export const OUTBOX_JOB = "outbox";

/** Waits for the open transaction to end, or the sender would look too early and find nothing. */
export function wakeOutbox(): void {
  void store().lastWrite.then(() => wakeJob(OUTBOX_JOB));
}
