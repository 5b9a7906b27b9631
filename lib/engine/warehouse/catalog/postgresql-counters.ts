// What PostgreSQL's statistics say about the time between two looks.
import type { Counters, Measure } from "@/lib/model/schemas/state";

/** ANALYZE samples, and is rarely further off than this share of the table. */
const SAMPLING_ERROR = 0.05;

function wasReset(before: Counters, now: Counters): boolean {
  const fell = (["inserted", "updated", "deleted", "upkeeps"] as const).some((name) => now[name] < before[name]);
  return before.epoch !== now.epoch || (fell && before.files === now.files);
}

/** Undefined where they cannot tell. VACUUM FULL and a load that was rolled back write nothing. */
export function wasWritten(before: Counters | undefined, now: Counters): boolean | undefined {
  if (!before) return undefined;
  if (before.oid !== now.oid) return true;
  if (wasReset(before, now)) return undefined;
  const [inserted, deleted] = [now.inserted - before.inserted, now.deleted - before.deleted];
  if (inserted === 0 && deleted === 0 && now.updated === before.updated) return false;
  return now.upkeeps !== before.upkeeps || now.modified !== before.modified || now.files !== before.files;
}

/**
 * The last count, moved by what was inserted and deleted since. The estimate itself jumps with each ANALYZE, by more
 * than a large table grows in a day. `fresh` is that estimate, where there is one.
 */
export function carryCount(before: Measure | undefined, now: Counters, fresh: number | null): number | null {
  const earlier = before?.counters;
  if (before?.rows == null || !earlier || earlier.oid !== now.oid) return fresh;
  if (wasReset(earlier, now)) return before.rows;
  const [byLive, byWrites] = [now.live - earlier.live, now.inserted - now.deleted - earlier.inserted + earlier.deleted];
  const margin = SAMPLING_ERROR * before.rows;
  // After a reset `live` starts from nothing, until the next ANALYZE.
  const isLiveSound = Math.abs(earlier.live - before.rows) <= 2 * margin;
  const isRewritten = now.files !== earlier.files;
  if (!isLiveSound) return isRewritten ? fresh : Math.max(0, before.rows + byWrites);
  if (isRewritten && now.live === 0) return 0;
  const prefersWrites = now.upkeeps !== earlier.upkeeps && Math.abs(byWrites - byLive) <= margin;
  const isReloaded = isRewritten && byWrites !== 0;
  return Math.max(0, before.rows + (prefersWrites && !isReloaded ? byWrites : byLive));
}
