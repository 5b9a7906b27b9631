import { sumOf } from "@/lib/model/collections";
import { counted, formatDuration, formatList } from "@/lib/model/format";
import { DAY, dayOf, HOUR, isoTime, MINUTE } from "@/lib/model/time";
import { WEEK, WEEKDAYS, wallClock, weekdayOf } from "./calendar";
import { isNear, type Schedule } from "./freshness-schedule";
import { modulo } from "./statistics";

const WEEKS_READ = 8;

/** The weekdays on which an update came in at least half of the recent weeks, or that have not been seen yet. */
export function activeWeekdays({ times }: Schedule, timezone: string | undefined): number[] {
  const localDay = (time = 0): number => dayOf(wallClock(time, timezone));
  const last = localDay(times.at(-1));
  const first = Math.max(localDay(times[0]), last - 7 * WEEKS_READ + 1);
  // No zone is over a day ahead of UTC.
  const updated = new Set(times.filter((time) => dayOf(time) >= first - 1).map(localDay));
  const balance = WEEKDAYS.map(() => 0);
  for (let day = first; day <= last; day++) {
    balance[weekdayOf(day)] = (balance[weekdayOf(day)] ?? 0) + (updated.has(day) ? 1 : -1);
  }
  return balance.flatMap((votes, weekday) => (votes >= 0 ? [weekday] : []));
}

function nameDays(weekdays: number[]): string {
  if (weekdays.length === 0 || weekdays.length === 7) return "";
  if (weekdays.join() === "0,1,2,3,4") return " on weekdays";
  if (weekdays.length === 6) return ` on every day but ${WEEKDAYS.find((_, day) => !weekdays.includes(day))}`;
  const names = weekdays.map((weekday) => `${WEEKDAYS[weekday]}s`);
  return ` on ${formatList(names, names.length)}`;
}

function nameInterval(gap: number): string {
  if (gap < 35 * MINUTE) return "at least every half hour";
  const hours = Math.round(gap / HOUR);
  if (Math.abs(gap - hours * HOUR) > 0.1 * gap) return `every ${counted(Math.round(gap / MINUTE), "minute")}`;
  if (hours === 1) return "hourly";
  const days = Math.round(gap / DAY);
  return days >= 28 && days <= 31 ? "monthly" : `every ${hours < 48 ? `${hours} hours` : `${days} days`}`;
}

/** The time of day that is nearest to those of the newest deliveries, to 5 minutes. */
function usualClock({ times, middleGap }: Schedule, timezone: string): string {
  const clocks = times
    .filter((time, index) => time - (times[index - 1] ?? -Infinity) > middleGap / 4)
    .slice(-5)
    .map((time) => wallClock(time, timezone));
  const distance = (clock: number): number =>
    sumOf(clocks.map((other) => Math.min(modulo(clock - other, DAY), modulo(other - clock, DAY))));
  const [usual = 0] = clocks.toSorted((a, b) => distance(a) - distance(b));
  return isoTime(Math.round(usual / (5 * MINUTE)) * 5 * MINUTE).slice(11, 16);
}

/** Completes "Usually updates ...". */
export function nameRhythm(schedule: Schedule, weekdays: number[], timezone = "UTC"): string {
  const { middleGap, usualGap, error } = schedule;
  if (error > Math.max(0.15 * usualGap, 10 * MINUTE)) {
    return `at irregular times, typically ${formatDuration(middleGap)} apart`;
  }
  const days = nameDays(weekdays);
  if (middleGap < 20 * HOUR) {
    return `${schedule.isEven ? nameInterval(middleGap) : "several times a day"}${days}`;
  }
  const clock = usualClock(schedule, timezone);
  const around = `at about ${clock} ${timezone}`;
  if (isNear(middleGap, WEEK)) return `weekly${days} ${around}`;
  if (middleGap < WEEK && days && !schedule.interval) return `${days.trim()} ${around}`;
  if (isNear(middleGap, DAY)) return `${clock < "06:00" || clock >= "22:00" ? "nightly" : "daily"} ${around}`;
  return nameInterval(middleGap);
}
