// The times for which a quarantine table has been read. A load outside them may have rows that were never exported.
import type { Window } from "./join";

export interface PeriodRead {
  from: number;
  until: number;
  /** The first time in it at which an export was said to be taken, which speaks for the load before it too. */
  takenAt?: number;
}

/** Older ones matter only if their loads are counted again. */
const MOST_PERIODS = 2000;

export function periodsIn(stored: string | null | undefined): PeriodRead[] {
  return JSON.parse(stored ?? "[]");
}

/** Oldest first, with those that overlap made one. */
export function joinPeriods(periods: PeriodRead[]): PeriodRead[] {
  const joined: PeriodRead[] = [];
  for (const { from, until, takenAt } of periods.toSorted((a, b) => a.from - b.from)) {
    const last = joined.at(-1);
    if (!last || last.until < from) joined.push({ from, until, takenAt });
    else {
      last.until = Math.max(last.until, until);
      if (takenAt !== undefined) last.takenAt = Math.min(last.takenAt ?? takenAt, takenAt);
    }
  }
  return joined.slice(-MOST_PERIODS);
}

/** Takes windows oldest first. */
export function windowsRead(windows: Window[], periods: PeriodRead[]): Window[] {
  return windows.filter(({ at, until }, index) => {
    const nextAt = windows[index + 1]?.at ?? Infinity;
    return periods.some((read) => at <= read.until && (until >= read.from || (read.takenAt ?? Infinity) < nextAt));
  });
}
