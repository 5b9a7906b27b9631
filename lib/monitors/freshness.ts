import { formatDuration, formatTime } from "@/lib/model/format";
import { HOUR } from "@/lib/model/time";
import type { Calendar } from "./calendar";
import { median, quantile } from "./statistics";

/** How many of the newest updates the monitor reads. */
export const FRESHNESS_HISTORY = 600;

export interface Update {
  at: number;
  /** A person said that the gap before this update was expected. */
  expected?: boolean;
}

export interface FreshnessOptions extends Calendar {
  /** When a person last said that the present silence is expected. */
  excusedAt?: number;
}

export interface Forecast {
  /** Completes "Usually updates ...", such as "on weekdays by 02:30 UTC". */
  rhythm: string;
  lastAt: number;
  expectedAt: number;
  /** Stale from this moment on, if nothing more arrives. */
  deadline: number;
}

export interface FreshnessVerdict {
  status: "learning" | "fresh" | "stale";
  because: string;
}

/** Null while it is learning. Takes updates oldest first. It holds until the next update, so it can be stored. */
export function forecastUpdate(updates: readonly Update[], options: FreshnessOptions = {}): Forecast | null {
  const times = updates.slice(-FRESHNESS_HISTORY).map(({ at }) => at);
  const gaps = times.slice(1).map((at, index) => at - (times[index] ?? at));
  const lastAt = times.at(-1);
  if (lastAt === undefined || gaps.length < 5) return null;
  const from = Math.max(lastAt, options.excusedAt ?? lastAt);
  return {
    rhythm: `about every ${formatDuration(median(gaps))}`,
    lastAt,
    expectedAt: from + median(gaps),
    deadline: from + quantile(gaps, 0.95) * 1.1 + HOUR,
  };
}

export function judgeFreshness(forecast: Forecast | null, now: number): FreshnessVerdict {
  if (!forecast) return { status: "learning", because: "Learning when it updates." };
  const { rhythm, lastAt, expectedAt, deadline } = forecast;
  return now > deadline
    ? { status: "stale", because: `Usually updates ${rhythm}; nothing since ${formatTime(lastAt)}.` }
    : { status: "fresh", because: `Usually updates ${rhythm}; the next is expected at ${formatTime(expectedAt)}.` };
}
