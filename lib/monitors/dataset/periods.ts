// What there is to count in each window: the rows that loads added, a table's growth, or its size.
import { newestBy, sumBy } from "@/lib/model/collections";
import type { Measure } from "@/lib/model/monitors";
import { DAY, dayOf } from "@/lib/model/time";
import type { Load, Observations, Reading, Size } from "./observe";
import { ROLLING_STEP, type Window, windowsOf } from "./windows";

/** Loads that have not been counted for this long give way to sizes. */
const LOADS_LAPSE = 35 * DAY;
const GROWTH = { daysRead: 60, leastDays: 5, rising: 0.5, falling: 0.1 };

export interface Period extends Window {
  /** The count as it became known, oldest first. The last is what the period is judged on. */
  readings: Reading[];
  /** Later counts, which can only make up for too few rows. */
  catchUps(): Reading[];
}

export interface Counted {
  measure: Measure;
  rolling: boolean;
  series: Period[][];
}

export function rowsOf({ readings }: Period): number {
  return readings.at(-1)?.rows ?? 0;
}

/** Field by field, which is many times quicker than a spread. */
function periodOf(
  { day, end, dueAt, loads, share }: Window,
  readings: Reading[],
  catchUps: Period["catchUps"],
): Period {
  return { day, end, dueAt, loads, share, readings, catchUps };
}

function rowsIn(loads: Load[]): number {
  return sumBy(loads, ({ rows, resends }) => resends?.at(-1)?.rows ?? rows);
}

/** A resend changes the count of the day on which its delivery first came. */
function runningSums(loads: Load[], start = 0): Reading[] {
  const changes = loads.flatMap(({ at, rows, resends = [] }) => [
    { at, rows },
    ...resends.map((resend, index) => ({ at: resend.at, rows: resend.rows - (resends[index - 1]?.rows ?? rows) })),
  ]);
  let sum = start;
  return changes
    .sort((a, b) => a.at - b.at)
    .map(({ at, rows }) => {
      sum += rows;
      return { at, rows: sum };
    });
}

function rollingPeriod(window: Window, loads: Load[], measure: Measure): Period {
  const countIn = (span: Load[]): number => (measure === "size" ? (span.at(-1)?.rows ?? 0) : rowsIn(span));
  function catchUps(): Reading[] {
    const near = [...window.loads, ...loads.filter(({ at }) => at >= window.end && at < window.end + ROLLING_STEP)];
    return near
      .slice(window.loads.length)
      .map(({ at }) => ({ at, rows: countIn(near.filter((each) => each.at > at - DAY && each.at <= at)) }));
  }
  return periodOf(window, [{ at: window.end, rows: countIn(window.loads) }], catchUps);
}

/** An extra look at a growing table must not take rows from the next day, so what it finds is counted there. */
function growthPeriods(windows: Window[]): Period[] {
  let carried = 0;
  return windows.map((window) => {
    const sums = runningSums(window.loads, carried);
    const readings = sums.filter(({ at }) => at <= window.dueAt);
    carried = (sums.at(-1)?.rows ?? 0) - (readings.at(-1)?.rows ?? 0);
    return periodOf(window, readings, () => sums.slice(readings.length));
  });
}

function count(measure: Measure, loads: Load[], timezone: string | undefined): Counted {
  const { rolling, series } = windowsOf(loads, timezone);
  function periodsOf(windows: Window[]): Period[] {
    if (rolling) return windows.map((window) => rollingPeriod(window, loads, measure));
    if (measure === "growth") return growthPeriods(windows);
    return windows.map((window) => {
      const isPlain = measure === "size" || (window.loads.length === 1 && !window.loads[0]?.resends);
      return periodOf(window, isPlain ? window.loads : runningSums(window.loads), () => []);
    });
  }
  return { measure, rolling, series: series.map(periodsOf) };
}

function changesIn(sizes: Reading[]): Reading[] {
  return sizes.slice(1).map(({ at, rows }, index) => ({ at, rows: rows - (sizes[index]?.rows ?? 0) }));
}

/** Half a night's rows are nothing beside such a table's size, so its growth is what tells. */
function onlyGrows(sizes: Size[]): boolean {
  const changes = changesIn(newestBy(sizes, ({ at }) => dayOf(at)).slice(-GROWTH.daysRead));
  const share = (sign: number): number =>
    changes.filter(({ rows }) => Math.sign(rows) === sign).length / changes.length;
  return changes.length >= GROWTH.leastDays && share(1) >= GROWTH.rising && share(-1) <= GROWTH.falling;
}

/** The rows as runs report them, which stated limits apply to. Undefined when no run has a count. */
export function countReported({ loads, sizes }: Observations, timezone: string | undefined): Counted | undefined {
  const [load, size] = [loads.at(-1), sizes.at(-1)];
  if (load && load.at >= (size?.at ?? 0) - LOADS_LAPSE) return count("loaded", loads, timezone);
  return size && count("size", sizes, timezone);
}

/** The count that shows a missing load best. */
export function countTelling({ sizes }: Observations, reported: Counted, timezone: string | undefined): Counted {
  if (reported.measure !== "size" || !onlyGrows(sizes)) return reported;
  return count("growth", changesIn(sizes.filter(({ updated }, index) => updated || index === 0)), timezone);
}
