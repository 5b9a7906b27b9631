import { entryOf } from "@/lib/model/collections";
import { DAY } from "@/lib/model/time";
import { isWeekend, weekdayOf } from "./calendar";
import { median, modulo } from "./statistics";

const HOLIDAY = 0;
const LAST_DAY = -1;
const FIRST_DAY = 1;
const KEPT = 3;

/** Every dataset asks about the same few hundred days, and making a Date is slow. */
const places = new Map<number, number>();

/** The date, except that a month's last three days count back from its end. */
function placeInMonth(day: number): number {
  return entryOf(places, day, () => {
    const later = new Date((day + 3) * DAY).getUTCDate();
    return later <= 3 ? later - 4 : later - 3;
  });
}

/** Errors that a day may show besides none. With `usual`, the prediction itself moves by that much. */
export interface Effect {
  usual: number;
  possible: readonly number[];
  /** Completes "expected 10 to 20 ...". */
  name: string;
}

const NO_EFFECT: Effect = { usual: 0, possible: [], name: "" };

/** What holidays and days of the month, such as its end or a pay day, have done to the count before. */
export class VolumeOccasions {
  /** The newest departures from the ordinary prediction, 0 where there was none. */
  private readonly departures = new Map<number, number[]>();

  constructor(
    private readonly stepsPerDay: number,
    private readonly holidays: ReadonlySet<number> | undefined,
  ) {}

  effectOn(step: number): Effect {
    if (this.departures.size === 0) return NO_EFFECT;
    const day = Math.floor(step / this.stepsPerDay);
    const occasion = this.occasionOf(day);
    const name = occasion < 0 ? "at the end of a month" : "on this day of the month";
    const own = this.settled(occasion, step);
    const moved = this.movedTo(day);
    const other = moved === undefined ? 0 : this.settled(moved, step);
    if (own === 0 && other === 0) return NO_EFFECT;
    // Holidays differ from one another, and month-end work may or may not wait for a working day.
    const isCertain = occasion !== HOLIDAY && !isWeekend(day) && other === 0;
    const isEveryTime = this.departures.get(this.keyOf(occasion, step))?.every((error) => error * own > 0);
    return isCertain && isEveryTime ? { usual: own, possible: [], name } : { usual: 0, possible: [own, other], name };
  }

  /** A departure counts at once if a person expected it, and otherwise from its second time. */
  note(step: number, departure: number, isExpected: boolean): void {
    if (departure === 0 && this.departures.size === 0) return;
    const day = Math.floor(step / this.stepsPerDay);
    const moved = this.movedTo(day);
    const key = this.keyOf(moved ?? this.occasionOf(day), step);
    if (departure === 0 && (moved !== undefined || isWeekend(day) || !this.departures.has(key))) return;
    const kept = entryOf(this.departures, key, (): number[] => [0, 0, 0]);
    kept.push(...(isExpected ? [departure, 0, departure] : [departure]));
    kept.splice(0, kept.length - KEPT);
    if (kept.every((error) => error === 0)) this.departures.delete(key);
  }

  private settled(occasion: number, step: number): number {
    const kept = this.departures.get(this.keyOf(occasion, step));
    return kept ? median(kept) : 0;
  }

  /** A Friday stands in for a month end on the weekend after it, and a Monday for a start on the one before. */
  private movedTo(day: number): number | undefined {
    if (this.holidays?.has(day)) return undefined;
    const weekday = weekdayOf(day);
    if (weekday === 4 && [-2, -3].includes(placeInMonth(day))) return LAST_DAY;
    if (weekday === 0 && [2, 3].includes(placeInMonth(day))) return FIRST_DAY;
    return undefined;
  }

  private occasionOf(day: number): number {
    return this.holidays?.has(day) ? HOLIDAY : placeInMonth(day);
  }

  private keyOf(occasion: number, step: number): number {
    return occasion * this.stepsPerDay + modulo(step, this.stepsPerDay);
  }
}
