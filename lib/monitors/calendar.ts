import { tzOffset } from "@date-fns/tz";
import { entryOf } from "@/lib/model/collections";
import { DAY, dayOf, MINUTE } from "@/lib/model/time";
import { modulo } from "./statistics";

export interface Calendar {
  /** An IANA name. UTC unless set. */
  timezone?: string;
  /** Local dates, as days since 1970. */
  holidays?: ReadonlySet<number>;
}

const offsetsByZone = new Map<string, Map<number, number>>();

function offsetAt(time: number, timezone: string): number {
  const minutes = tzOffset(timezone, new Date(time));
  if (Number.isNaN(minutes)) throw new Error(`Unknown time zone "${timezone}". Use a name such as Europe/Paris.`);
  return minutes * MINUTE;
}

/** What the zone's clocks show at `time`, as if that were UTC. */
export function wallClock(time: number, timezone = "UTC"): number {
  if (timezone === "UTC") return time;
  // Asking Intl takes microseconds, so it is asked once a day, except on the days when the clocks change.
  const offsets = entryOf(offsetsByZone, timezone, () => new Map<number, number>());
  const atStartOf = (day: number): number => entryOf(offsets, day, () => offsetAt(day * DAY, timezone));
  const offset = atStartOf(dayOf(time));
  return time + (offset === atStartOf(dayOf(time) + 1) ? offset : offsetAt(time, timezone));
}

/** Monday is 0. */
export function weekdayOf(day: number): number {
  return modulo(day + 3, 7);
}

export function isWeekend(day: number): boolean {
  return weekdayOf(day) >= 5;
}

export const WEEK = 7 * DAY;
export const WEEKDAYS = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"];

/** Refuses a history that is out of order, since every detector would misread it without a sign. */
export function requireOldestFirst(history: readonly { at: number }[]): void {
  let previous = -Infinity;
  for (const { at } of history) {
    if (!Number.isFinite(at) || at < previous) {
      throw new RangeError(`A monitor needs times in order, oldest first, but got ${at} after ${previous}.`);
    }
    previous = at;
  }
}
