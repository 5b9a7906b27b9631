import { DAY, HOUR, MINUTE } from "@/lib/model/time";
import { WEEK } from "./calendar";
import { median, Recent } from "./statistics";

const DAYS_COMPARED = 7;
const WEEKS_COMPARED = 7;
/** So many long gaps in a row are the new rhythm. */
const LASTING = 3;
/** How many of the newest gaps show how punctual the source is. */
const GAPS_REPLAYED = 100;
/** Updates within this share of the usual gap are one delivery. */
const SAME_DELIVERY = 0.25;
/** The grace is the most of these: a multiple of the middle error, of a common delay, and of the usual gap. */
const GRACE = { error: 6, delay: 1.25, gap: 0.1, least: 30 * MINUTE };
const COMMON = 0.85;

export interface Update {
  at: number;
  /** A person said that the gap before this update was expected. */
  expected?: boolean;
}

/** Predicts the wait for an update from the waits at the same time on earlier days and in earlier weeks. */
export class Schedule {
  readonly times: number[];
  readonly middleGap: number;
  /** The gap between deliveries: unlike the middle gap, it is not shortened by loads that come in pairs. */
  readonly usualGap: number;
  /** How far the predictions for the newest updates were off, in the middle. */
  readonly error: number;
  readonly grace: number;
  private readonly interval: number;

  constructor(private readonly updates: readonly Update[]) {
    this.times = updates.map(({ at }) => at);
    const first = Math.max(0, updates.length - 1 - GAPS_REPLAYED);
    const gaps = Recent.of(this.times.slice(first + 1).map((_, index) => this.gapBefore(first + 1 + index)));
    this.middleGap = gaps.quantile(0.5);
    this.usualGap = gaps.quantile(0.75);
    // Every 5 hours or every month follows neither the clock nor the week, so there the last update sets the next.
    const followsClock = [DAY, WEEK].some((cycle) => Math.abs(this.middleGap / cycle - 1) < GRACE.gap);
    this.interval = followsClock ? 0 : this.middleGap;

    const delays = this.replay(first + 1);
    this.error = median(delays.map(Math.abs));
    this.grace = Math.max(
      GRACE.error * this.error * (1 + 4 / Math.max(1, delays.length)),
      GRACE.delay * Recent.of(delays).quantile(COMMON),
      GRACE.gap * this.usualGap,
      GRACE.least,
    );
  }

  /** The wait from a moment, knowing the updates up to index `known`. */
  waitFrom(time: number, known = this.times.length - 1): number {
    return Math.max(
      this.interval,
      this.recentGap(known),
      this.earlierWait(time, known, DAY, DAYS_COMPARED),
      this.earlierWait(time, known, WEEK, WEEKS_COMPARED),
    );
  }

  /** The source's clocks may change on any night, whatever zone we were told. */
  longestWaitFrom(time: number): number {
    return Math.max(this.waitFrom(time - HOUR), this.waitFrom(time), this.waitFrom(time + HOUR));
  }

  /** The index of the first update after a moment, or the number of updates. */
  indexAfter(time: number): number {
    let low = 0;
    let high = this.times.length;
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((this.times[middle] as number) > time) high = middle;
      else low = middle + 1;
    }
    return low;
  }

  private gapBefore(index: number): number {
    return (this.times[index] ?? 0) - (this.times[index - 1] ?? this.times[index] ?? 0);
  }

  /** The shortest of the last few gaps, or of those since one that a person expected. */
  private recentGap(known: number): number {
    let shortest = Infinity;
    for (let index = known; index > known - LASTING; index--) {
      shortest = Math.min(shortest, this.gapBefore(Math.max(0, index)));
      if (this.updates[index]?.expected) break;
    }
    return shortest;
  }

  /** The middle wait at this point of earlier cycles. An expected one counts for as long as it has come back since. */
  private earlierWait(time: number, known: number, cycle: number, cycles: number): number {
    const waits = new Recent(cycles);
    let vouched = 0;
    for (let back = 1; back <= cycles; back++) {
      const then = time - back * cycle;
      const next = this.indexAfter(then + SAME_DELIVERY * this.usualGap);
      if (next === 0) break;
      if (next > known) continue;
      waits.add((this.times[next] as number) - then);
      if (this.updates[next]?.expected) vouched = Math.max(vouched, waits.quantile(0));
    }
    return Math.max(vouched, waits.quantile(0.5));
  }

  /** How late each delivery was for the prediction made at the one before. */
  private replay(first: number): number[] {
    const delays: number[] = [];
    for (let index = first; index < this.times.length - 1; index++) {
      const time = this.times[index] as number;
      const next = this.times[this.indexAfter(time + SAME_DELIVERY * this.usualGap)];
      if (next === undefined) break;
      const delay = next - time - this.waitFrom(time, index);
      // After the clocks change, the day's last load looks like one that should have had another after it.
      const shifted = delay > 2 * HOUR ? Math.max(0, next - time - this.waitFrom(time + HOUR, index)) : delay;
      delays.push(Math.min(delay, shifted));
    }
    return delays;
  }
}
