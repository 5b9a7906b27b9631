import { formatDuration, formatTime } from "@/lib/model/format";
import { DAY, dayOf, HOUR, MINUTE } from "@/lib/model/time";
import { type Calendar, isWeekend, requireOldestFirst, WEEK, wallClock } from "./calendar";
import { activeWeekdays, nameRhythm } from "./freshness-rhythm";
import { learnSchedule, type Schedule, type Update } from "./freshness-schedule";

export type { Update };

/** How many of the newest updates the monitor reads, not counting those that `thinUpdates` leaves out. */
export const FRESHNESS_HISTORY = 1200;
const LEAST_UPDATES = 6;
const CLOSEST_KEPT = 30 * MINUTE;
/** An hourly job keeps its gaps when the clocks go back. One that runs every two hours does not. */
const LONGEST_UNMOVED_GAP = 1.75 * HOUR;
const LONGEST_BREAK_DAYS = 14;

export interface FreshnessOptions extends Calendar {
  /** When a person last said that the present silence is expected. */
  excusedAt?: number;
}

export interface Forecast {
  /** Completes "Usually updates ...", such as "on weekdays at about 02:30 UTC". */
  rhythm: string;
  lastAt: number;
  expectedAt: number;
  /** Stale after this moment, if nothing more arrives. */
  deadline: number;
}

export interface FreshnessVerdict {
  status: "learning" | "fresh" | "stale";
  because: string;
}

/** The updates that the monitor reads. Of a stream it keeps two an hour, so that they reach back for weeks. */
export function thinUpdates<Item extends Update>(updates: readonly Item[]): Item[] {
  const kept: Item[] = [];
  const periodOf = (update: Item | undefined): number => Math.floor((update?.at ?? Number.NaN) / CLOSEST_KEPT);
  for (let index = updates.length - 1; index >= 0 && kept.length < FRESHNESS_HISTORY; index--) {
    const update = updates[index] as Item;
    if (update.expected || periodOf(update) !== periodOf(updates[index + 1])) kept.push(update);
  }
  return kept.reverse();
}

/** Tells the local days on which no update need come, although the rhythm has one. */
function daysOff(schedule: Schedule, weekdays: number[], { timezone, holidays }: Calendar): (day: number) => boolean {
  const days = schedule.times.map((time) => dayOf(wallClock(time, timezone)));
  const [first = 0, last = 0] = [days[0], days.at(-1)];
  const mayRestAtWeekends = (schedule.times.at(-1) ?? 0) - (schedule.times[0] ?? 0) < WEEK && !days.some(isWeekend);
  const lastHoliday = Math.max(...[...(holidays ?? [])].filter((day) => day > first && day < last && !isWeekend(day)));
  const restsOnHolidays = weekdays.length < 7 || (lastHoliday > first && !days.includes(lastHoliday));
  // A source that runs from Tuesday to Saturday loads the day before, and so rests on the day after a holiday.
  const lag = weekdays.join() === "1,2,3,4,5" ? 1 : 0;
  return (day) => (mayRestAtWeekends && isWeekend(day)) || (restsOnHolidays && (holidays?.has(day - lag) ?? false));
}

/** Null while it is learning. Takes updates oldest first. It holds until the next update, so it can be stored. */
export function forecastUpdate(updates: readonly Update[], options: FreshnessOptions = {}): Forecast | null {
  requireOldestFirst(updates);
  const kept = thinUpdates(updates);
  const lastAt = kept.at(-1)?.at ?? 0;
  if (kept.length < LEAST_UPDATES || lastAt - (kept[0]?.at ?? 0) < DAY) return null;

  const { timezone, excusedAt = -Infinity } = options;
  const schedule = learnSchedule(kept);
  const weekdays = activeWeekdays(schedule, timezone);
  const isDayOff = daysOff(schedule, weekdays, options);
  const nextDue = (shift: number): number => {
    const after = (time: number): number => time + Math.max(CLOSEST_KEPT, schedule.waitFrom(time, shift));
    let due = after(lastAt);
    while (due <= excusedAt) due = after(due);
    const limit = due + LONGEST_BREAK_DAYS * DAY;
    while (due < limit && isDayOff(dayOf(wallClock(due, timezone)))) due = after(due);
    return due;
  };
  const expectedAt = nextDue(0);
  // The source's clocks may change on any night, whatever zone we were told.
  const latest = Math.max(expectedAt, nextDue(HOUR));
  const clocksBack = latest - lastAt > LONGEST_UNMOVED_GAP ? HOUR : 0;
  return {
    rhythm: nameRhythm(schedule, weekdays, timezone),
    lastAt,
    expectedAt: Math.round(expectedAt),
    deadline: Math.round(latest + clocksBack + schedule.grace),
  };
}

export function judgeFreshness(forecast: Forecast | null, now: number): FreshnessVerdict {
  if (!forecast) {
    return {
      status: "learning",
      because: `Learning when it updates, which takes a day and at least ${LEAST_UPDATES} updates.`,
    };
  }
  const { rhythm, lastAt, expectedAt, deadline } = forecast;
  const usually = `Usually updates ${rhythm}`;
  return now > deadline
    ? {
        status: "stale",
        because: `${usually}; nothing since ${formatTime(lastAt)}, so it is ${formatDuration(now - expectedAt)} late.`,
      }
    : { status: "fresh", because: `${usually}; the next update is due by ${formatTime(deadline)}.` };
}
