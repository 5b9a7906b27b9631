import { sumOf } from "@/lib/model/collections";
import { DAY, HOUR, MINUTE } from "@/lib/model/time";
import { WEEK } from "./calendar";
import { median, quantile, Recent } from "./statistics";

/** How many earlier days, and earlier weeks, a prediction reads. */
const CYCLES = 7;
/** So many long gaps in a row are the new rhythm. */
const LASTING = 3;
/** How many of the newest gaps show how punctual the source is. */
const GAPS_REPLAYED = 100;
/** Updates within this share of the usual gap are one delivery. */
const SAME_DELIVERY = 0.25;
/** The grace is the most of these: a multiple of the middle error, of a common delay, and of the usual gap. */
const GRACE = { error: 8, delay: 2.25, gap: 0.1, least: 30 * MINUTE };
const COMMON = 0.85;
/** Bursts show as predictions that miss both ways at least this often. Incidents only miss one way. */
const OFTEN = 0.02;

export interface Update {
  at: number;
  /** A person said that the gap before this update was expected. */
  expected?: boolean;
}

export function isNear(gap: number, other: number): boolean {
  return Math.abs(gap / other - 1) < 0.15;
}

/** Predicts the wait for an update from the waits at the same time on earlier days and in earlier weeks. */
export class Schedule {
  readonly times: number[];
  /** The middle gap between the newest deliveries. */
  readonly middleGap: number;
  /** How far the predictions for them were off, in the middle. */
  readonly error: number;
  readonly grace: number;
  /** The share of them that were too late, or of those that were too early if that is less. */
  readonly misfit: number;
  /** Most gaps are about the middle one. */
  readonly isEven: boolean;
  /** The least wait, for a source that follows neither the clock nor the week: every 5 hours, or monthly. */
  readonly interval: number;
  /** Filled anew for each of the hundreds of predictions. */
  private readonly waits = new Recent(CYCLES);

  constructor(
    private readonly updates: readonly Update[],
    readonly usualGap: number,
  ) {
    this.times = updates.map(({ at }) => at);
    const replayed = this.replay();
    this.middleGap = median(replayed.map(({ gap }) => gap)) || usualGap;
    const missBy = (interval: number): number =>
      sumOf(replayed.map(({ gap, byCalendar }) => Math.min(usualGap, Math.abs(gap - Math.max(interval, byCalendar)))));
    this.interval = missBy(this.middleGap) < 0.8 * missBy(0) ? this.middleGap : 0;

    const delays = replayed.map(({ gap, byCalendar, index }) => {
      const delay = gap - Math.max(byCalendar, this.leastWait(index));
      if (delay <= 2 * HOUR) return delay;
      // After the clocks change, the day's last load looks like one that should have had another after it.
      return Math.min(delay, Math.max(0, gap - this.calendarWait(this.times[index] as number, index, HOUR)));
    });
    this.error = median(delays.map(Math.abs));
    this.grace = Math.max(
      // Few errors understate the scatter.
      GRACE.error * this.error * (1 + 4 / Math.max(1, delays.length)),
      GRACE.delay * quantile(delays, COMMON),
      GRACE.gap * usualGap,
      GRACE.least,
    );
    const shareOf = (side: number): number =>
      delays.filter((delay) => delay * side > this.grace).length / delays.length;
    this.misfit = Math.min(shareOf(1), shareOf(-1)) || 0;
    this.isEven = replayed.filter(({ gap }) => isNear(gap, this.middleGap)).length >= 0.7 * replayed.length;
  }

  /** The wait after an update at this moment, if the source's clocks may have gone forward by `shift`. */
  waitFrom(time: number, shift: number): number {
    const known = this.times.length - 1;
    // A moment that is still to come is read as the same one in the last week seen.
    const weeksAhead = Math.max(0, Math.floor((time - (this.times[known] as number)) / WEEK));
    return Math.max(this.leastWait(known), this.calendarWait(time - weeksAhead * WEEK, known, shift));
  }

  /** The index of the first update that belongs to a later delivery than one at this moment. */
  private nextAfter(time: number): number {
    const from = time + SAME_DELIVERY * this.usualGap;
    let low = 0;
    let high = this.times.length;
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((this.times[middle] as number) > from) high = middle;
      else low = middle + 1;
    }
    return low;
  }

  /** The interval, or the shortest of the last few gaps, or of those since one that a person expected. */
  private leastWait(known: number): number {
    let shortest = known === 0 ? 0 : Infinity;
    for (let index = known; index > Math.max(0, known - LASTING); index--) {
      shortest = Math.min(shortest, (this.times[index] as number) - (this.times[index - 1] as number));
      if (this.updates[index]?.expected) break;
    }
    return Math.max(this.interval, shortest);
  }

  /** Reads only the updates up to index `known`. */
  private calendarWait(time: number, known: number, shift: number): number {
    return Math.max(this.earlierWait(time, known, shift, DAY), this.earlierWait(time, known, shift, WEEK));
  }

  /** The middle wait at this point of earlier cycles. An expected one counts for as long as it has come back since. */
  private earlierWait(time: number, known: number, shift: number, cycle: number): number {
    const { waits } = this;
    waits.clear();
    let vouched = 0;
    for (let back = 1; back <= CYCLES; back++) {
      const then = time - back * cycle;
      const next = this.nextAfter(then);
      if (next === 0) break;
      if (next > known) continue;
      const wait = (this.times[next] as number) - then;
      waits.add(shift === 0 ? wait : Math.max(wait, this.seenWait(then + shift)));
      if (this.updates[next]?.expected) vouched = Math.max(vouched, waits.quantile(0));
    }
    return Math.max(vouched, waits.quantile(0.5));
  }

  private seenWait(time: number): number {
    return (this.times[this.nextAfter(time)] ?? time) - time;
  }

  /** The newest gaps, each with what the calendar would have predicted at its start. */
  private replay(): { index: number; gap: number; byCalendar: number }[] {
    const first = Math.max(1, this.times.length - 1 - GAPS_REPLAYED);
    return this.times
      .slice(first)
      .map((time, offset) => ({
        index: first + offset,
        gap: this.seenWait(time),
        byCalendar: this.calendarWait(time, first + offset, 0),
      }))
      .filter(({ gap }) => gap > 0);
  }
}

/** Reads the updates one by one or, where that fits badly and this fits better, as bursts that are one delivery each. */
export function learnSchedule(updates: readonly Update[]): Schedule {
  const newest = updates.slice(-GAPS_REPLAYED - 1);
  const gaps = newest.slice(1).map(({ at }, index) => at - (newest[index] as Update).at);
  // The upper quartile, since loads that come in pairs would halve the middle gap.
  const single = new Schedule(updates, quantile(gaps, 0.75));
  if (single.misfit < OFTEN) return single;

  let timeLeft = sumOf(gaps) / 2;
  const pause = gaps
    .toSorted((a, b) => a - b)
    .find((gap) => {
      timeLeft -= gap;
      return timeLeft <= 0;
    });
  if (pause === undefined || pause * SAME_DELIVERY < single.usualGap) return single;
  const inBursts = new Schedule(updates, pause);
  return inBursts.misfit < single.misfit / 2 ? inBursts : single;
}
