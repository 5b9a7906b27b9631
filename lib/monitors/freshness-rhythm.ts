import { counted, formatDuration, formatList } from "@/lib/model/format";
import { DAY, dayOf, HOUR, isoTime, MINUTE } from "@/lib/model/time";
import { WEEK, WEEKDAYS, wallClock, weekdayOf } from "./calendar";
import type { Schedule } from "./freshness-schedule";

const WEEKS_READ = 8;

/** The weekdays on which an update came in at least half of the recent weeks, or that have not been seen yet. */
export function activeWeekdays({ times }: Schedule, timezone: string | undefined): number[] {
  const days = times.map((time) => dayOf(wallClock(time, timezone)));
  const last = days.at(-1) ?? 0;
  const first = Math.max(days[0] ?? 0, last - 7 * WEEKS_READ + 1);
  const updated = new Set(days);
  const balance = WEEKDAYS.map(() => 0);
  for (let day = first; day <= last; day++) {
    balance[weekdayOf(day)] = (balance[weekdayOf(day)] ?? 0) + (updated.has(day) ? 1 : -1);
  }
  return balance.flatMap((votes, weekday) => (votes >= 0 ? [weekday] : []));
}

function nameDays(weekdays: number[]): string {
  if (weekdays.length === 0 || weekdays.length === 7) return "";
  if (weekdays.join() === "0,1,2,3,4") return " on weekdays";
  const names = weekdays.map((weekday) => `${WEEKDAYS[weekday]}s`);
  return ` on ${formatList(names, names.length)}`;
}

function nameInterval(gap: number): string {
  if (gap < 55 * MINUTE) return `every ${formatDuration(gap + MINUTE / 2)}`;
  const hours = Math.round(gap / HOUR);
  if (Math.abs(gap / HOUR / hours - 1) > 0.1) return `every ${counted(Math.round(gap / MINUTE), "minute")}`;
  if (hours === 1) return "hourly";
  const days = Math.round(gap / DAY);
  return days >= 28 && days <= 31 ? "monthly" : `every ${hours < 48 ? `${hours} hours` : `${days} days`}`;
}

/** Completes "Usually updates ...". `usualAt` is the moment of a regular update, for its time of day. */
export function nameRhythm(schedule: Schedule, weekdays: number[], usualAt: number, timezone = "UTC"): string {
  const { middleGap, usualGap, error } = schedule;
  if (error > 0.15 * usualGap) {
    return `at irregular times, typically ${formatDuration(middleGap)} apart`;
  }
  const days = nameDays(weekdays);
  const clock = isoTime(Math.round(wallClock(usualAt, timezone) / (5 * MINUTE)) * 5 * MINUTE).slice(11, 16);
  const around = `at about ${clock} ${timezone}`;
  const isNear = (gap: number, cycle: number): boolean => Math.abs(gap / cycle - 1) < 0.15;
  if (isNear(middleGap, WEEK)) return `weekly${days} ${around}`;
  if (middleGap > 20 * HOUR && middleGap < WEEK && days) return `${days.trim()} ${around}`;
  if (isNear(middleGap, DAY)) return `${clock < "06:00" || clock >= "22:00" ? "nightly" : "daily"} ${around}`;
  if (middleGap < DAY && !isNear(usualGap, middleGap)) return `several times a day${days}`;
  return `${nameInterval(middleGap)}${middleGap < DAY ? days : ""}`;
}
