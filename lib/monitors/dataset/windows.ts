// Cuts a dataset's loads into spans of 24 hours, and says when each is due.
import { groupBy } from "@/lib/model/collections";
import { DAY, dayOf, HOUR, MINUTE } from "@/lib/model/time";
import { wallClock } from "@/lib/monitors/calendar";
import { modulo, quantile } from "@/lib/monitors/statistics";
import { offbeatInterval } from "./cadence";
import type { Load } from "./observe";

const DAYS_READ = 28;
/** An hour is quiet when it has loads on fewer days than this share of the busiest hour's. */
const QUIET = 0.2;
const ROUND_THE_CLOCK = { quietHours: 4, loadsADay: 6 };
export const ROLLING_STEP = 6 * HOUR;
/** Loads are late more often than early, so a day ends this far through its quiet hours. */
const CUT_AT = 0.75;
const USUAL = 0.85;
/** Both cover a change of the clocks. */
const SLACK = { early: 75 * MINUTE, late: 90 * MINUTE };
const GROWING_FOR = 30 * MINUTE;

export interface Window {
  /** The local day that it stands for. */
  day: number;
  end: number;
  /** Too few rows are no fault until then. */
  dueAt: number;
  /** Oldest first, and never empty. */
  loads: Load[];
  /** The share of an average day's loads that fall in it, where their interval does not divide the day. */
  share?: number;
}

export interface Windows {
  /** The last 24 hours of a feed that never rests are judged several times a day, each against its like. */
  rolling: boolean;
  /** One for each time of day, from midnight. Each is oldest first. */
  series: Window[][];
}

function instantOf(wall: number, timezone: string | undefined): number {
  const near = wall - (wallClock(wall, timezone) - wall);
  return wall - (wallClock(near, timezone) - near);
}

/** The time of day at which one day's loads end and the next one's begin. Undefined for a feed that never rests. */
function findCut(walls: number[]): number | undefined {
  const hours = new Set<number>();
  const days = new Set<number>();
  let loads = 0;
  for (let index = walls.length - 1; index >= 0 && days.size <= DAYS_READ; index--, loads++) {
    days.add(dayOf(walls[index] as number));
    hours.add(Math.floor((walls[index] as number) / HOUR));
  }
  const counts = new Array<number>(24).fill(0);
  for (const hour of hours) (counts[hour % 24] as number) += 1;
  const least = QUIET * Math.max(...counts);
  const isQuiet = (hour: number): boolean => (counts[modulo(hour, 24)] as number) < least;
  let best = { start: 0, length: 0, score: 0 };
  for (let start = 0; start < 24; start++) {
    if (isQuiet(start - 1)) continue;
    let length = 0;
    while (isQuiet(start + length)) length++;
    // Weekdays and holidays change at midnight.
    const score = length * (start === 0 || start + length >= 24 ? 2 : 1);
    if (score > best.score) best = { start, length, score };
  }
  if (best.length < ROUND_THE_CLOCK.quietHours && loads >= ROUND_THE_CLOCK.loadsADay * days.size) return undefined;
  return (best.start + CUT_AT * best.length) * HOUR;
}

function cutAt(loads: Load[], walls: number[], cut: number): [day: number, indexes: number[]][] {
  return [...groupBy(loads.keys(), (index) => dayOf((walls[index] as number) - cut))];
}

function dailyWindows(loads: Load[], walls: number[], cut: number, timezone: string | undefined): Window[] {
  const days = cutAt(loads, walls, cut);
  const sinceCut = (index: number | undefined): number => modulo((walls[index ?? 0] as number) - cut, DAY);
  const earlier = days.length > 1 ? days.slice(-DAYS_READ - 1, -1) : days;
  const finishes = earlier.map(([, indexes]) => sinceCut(indexes.at(-1)));
  const usualCount = Math.round(
    quantile(
      earlier.map(([, { length }]) => length),
      USUAL,
    ),
  );
  const [earliest, latest] = [quantile(finishes, 1 - USUAL) - SLACK.early, quantile(finishes, USUAL)];
  const shift = dayOf(cut + quantile(finishes, 0.5));
  return days.map(([day, indexes]) => {
    const own = indexes.map((index) => loads[index] as Load);
    const start = day * DAY + cut;
    const last = own.find((_, place) => place + 1 >= usualCount && sinceCut(indexes[place]) >= earliest);
    const waitEnds = Math.max(instantOf(Math.round(start + latest), timezone), own[0]?.at ?? 0) + SLACK.late;
    const due = Math.min(last?.at ?? Infinity, waitEnds);
    const dueAt = last?.mayGrow ? Math.max(due, last.at + GROWING_FOR) : due;
    return { day: day + shift, end: instantOf(start + DAY, timezone), dueAt, loads: own };
  });
}

/** Windows that are due when they end. The first is left out, as history may begin in the middle of it. */
function fixedWindows(loads: Load[], walls: number[], cut: number, timezone?: string): Window[] {
  return cutAt(loads, walls, cut)
    .slice(1)
    .map(([day, indexes]) => {
      const end = instantOf((day + 1) * DAY + cut, timezone);
      return { day: day + dayOf(cut + DAY / 2), end, dueAt: end, loads: indexes.map((index) => loads[index] as Load) };
    });
}

/** A day is due once no further load can fall in it. */
function offbeatWindows(loads: Load[], walls: number[], interval: number, timezone: string | undefined): Window[] {
  const perDay = DAY / interval;
  return fixedWindows(loads, walls, 0, timezone).map((window) => {
    const { at, mayGrow } = window.loads.at(-1) as Load;
    const isLast = !mayGrow && at + interval > window.end + SLACK.early;
    const due = Math.min(Math.ceil(perDay), Math.max(Math.floor(perDay), window.loads.length));
    return { ...window, dueAt: isLast ? at : window.end, share: due / perDay };
  });
}

/** Half an hour from when loads usually come, so that no window gains or loses one by a few seconds. */
function quietMinute(walls: number[]): number {
  const angles = walls.slice(-DAYS_READ * 24).map((wall) => (2 * Math.PI * (wall % HOUR)) / HOUR);
  const sum = (part: (angle: number) => number): number => angles.reduce((total, angle) => total - part(angle), 0);
  const [x, y] = [sum(Math.cos), sum(Math.sin)];
  if (Math.hypot(x, y) < angles.length / 2) return 0;
  return Math.round((Math.atan2(y, x) / (2 * Math.PI)) * 4) * (HOUR / 4);
}

/** A continuous flow is reported as one run for each UTC day, which grows all day. */
function isContinuous(loads: Load[]): boolean {
  const recent = loads.slice(-8);
  const carriedOn = recent.filter(({ at, foldedIn }, index) => {
    const before = recent[index - 1];
    return foldedIn && foldedIn === before?.foldedIn && dayOf(at) !== dayOf(before.at);
  });
  return carriedOn.length * 2 >= recent.length;
}

/** Takes at least one load, oldest first. */
export function windowsOf(loads: Load[], timezone: string | undefined): Windows {
  if (isContinuous(loads))
    return {
      rolling: false,
      series: [
        fixedWindows(
          loads,
          loads.map(({ at }) => at),
          0,
        ),
      ],
    };
  const walls = loads.map(({ at }) => wallClock(at, timezone));
  const interval = offbeatInterval(loads);
  if (interval) return { rolling: false, series: [offbeatWindows(loads, walls, interval, timezone)] };
  const cut = findCut(walls);
  if (cut !== undefined) return { rolling: false, series: [dailyWindows(loads, walls, cut, timezone)] };
  const minute = quietMinute(walls);
  const cuts = Array.from({ length: DAY / ROLLING_STEP }, (_, step) => step * ROLLING_STEP + minute);
  return { rolling: true, series: cuts.map((each) => fixedWindows(loads, walls, each, timezone)) };
}
