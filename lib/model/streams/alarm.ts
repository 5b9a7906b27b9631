// When a rule counts as broken on a stream, and when it has recovered. One window is too little to say either.
import { POOL_ROWS } from "@/lib/model/health/memory";
import { HOUR } from "@/lib/model/time";
import type { Remark } from "./report";

export interface Tally {
  judged: number;
  failed: number;
}

export interface Alarm {
  name: string;
  /** While it is quiet: the messages since the rate was last within its limit. While it rings: those since it began. */
  seen: Tally;
  ringing?: {
    since: number;
    /** Set when it is for a remark, and not for a rate. */
    remark?: Remark;
    /** The messages since the rule was last broken. */
    calm: Tally & { since: number };
  };
  /** How long it must be calm to stop ringing, and when it last did stop. */
  holdMs?: number;
  endedAt?: number;
}

export interface Observation extends Tally {
  /** The share that may fail. */
  limit: number;
  remark?: Remark;
}

const NONE: Tally = { judged: 0, failed: 0 };
/** Standard deviations above the limit, at which chance is no explanation. */
const SURE = 3;
const HOLD_WINDOWS = 12;

function plus(a: Tally, b: Tally): Tally {
  return { judged: a.judged + b.judged, failed: a.failed + b.failed };
}

/** Fewer messages than a pool are judged as if the rest of it had passed. */
function isOver({ judged, failed }: Tally, limit: number, deviations: number): boolean {
  const pooled = Math.max(judged, POOL_ROWS);
  return failed > limit * pooled + deviations * Math.sqrt(pooled * limit * (1 - limit));
}

function listen(alarm: Alarm, window: Observation, now: number, windowMs: number): Alarm {
  const { name, holdMs = 0, endedAt } = alarm;
  const { limit, remark } = window;
  // A burst shows in its own window, and a slight excess in the sum of many.
  const [alone, stretch] = [plus(NONE, window), plus(alarm.seen, window)];
  const evidence = [alone, stretch].find((tally) => isOver(tally, limit, SURE));
  if (!evidence && !remark) return { ...alarm, seen: stretch.failed > limit * stretch.judged ? stretch : NONE };
  // Each relapse doubles the wait, so a fault that comes and goes ends up as one long failure.
  const isRelapse = endedAt !== undefined && now - endedAt < HOUR;
  return {
    name,
    seen: evidence ?? NONE,
    ringing: { since: now, remark, calm: { ...NONE, since: now } },
    holdMs: Math.min(HOUR, isRelapse ? 2 * holdMs : HOLD_WINDOWS * windowMs),
  };
}

/** Takes a window that had messages. */
export function advanceAlarm(alarm: Alarm, window: Observation, now: number, windowMs: number): Alarm {
  const { name, ringing, holdMs = 0 } = alarm;
  if (!ringing) return listen(alarm, window, now, windowMs);
  const calm = { ...plus(ringing.calm, window), since: ringing.calm.since };
  if (window.remark || isOver(window, window.limit, SURE) || isOver(calm, window.limit, 0)) {
    const again = { since: ringing.since, remark: window.remark, calm: { ...NONE, since: now } };
    return { ...alarm, seen: plus(alarm.seen, calm), ringing: again };
  }
  const isOverWith = now - calm.since >= (calm.judged >= POOL_ROWS ? holdMs : HOUR);
  return isOverWith ? { name, seen: NONE, holdMs, endedAt: now } : { ...alarm, ringing: { ...ringing, calm } };
}

export function quietAlarm(name: string): Alarm {
  return { name, seen: NONE };
}
