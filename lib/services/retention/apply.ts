import { DAY } from "@/lib/model/time";
import { pacedFor } from "@/lib/platform/pace";
import { pruneBefore } from "./prune";
import { readRetentionDays } from "./setting";
import { thinRuns } from "./thin";

/** Replicas may all do it at once: each transaction decides from what it finds. */
export async function applyRetention(stopping?: AbortSignal): Promise<void> {
  const days = readRetentionDays();
  const cutoff = Date.now() - days * DAY;
  if (cutoff <= 0) return;
  const pace = pacedFor(stopping);
  await thinRuns(days, pace);
  await pruneBefore(cutoff, pace);
}
