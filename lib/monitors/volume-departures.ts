import { median, modulo } from "./statistics";
import { errorOf } from "./volume-forecast";

/** So many departures the same way are the new usual: in a row, or at the same step of a cycle. */
const LASTING_LEVEL = 5;
const LASTING_STEP = 3;
/** Separate departures become the table's habit at five in 30 points, and stop being one at under two. */
const HABIT = { begins: 5, lasts: 2, points: 30 };
/** For this long after a fall was learned, the former level may come back. */
const RECOVERY_DAYS = 28;

/** A point outside the ordinary band. */
export interface Departure {
  step: number;
  rows: number;
  predicted: number;
  isExpected: boolean;
  /** It raised no alarm. */
  isAccepted: boolean;
}

/** What a departure shows: a new level, a new count for one step of a cycle, or more noise than was known. */
export type Lesson = { level: number } | { cycle: number } | "noise" | undefined;

/** Departures the same way, with no ordinary point between them. */
interface Streak {
  firstStep: number;
  errors: number[];
  /** The newest prediction that was missed. */
  missed: number;
  isExpected: boolean;
}

function extend(streak: Streak | undefined, { step, rows, predicted, isExpected, isAccepted }: Departure): Streak {
  const error = errorOf(rows, predicted);
  const kept = streak && (streak.errors[0] ?? 0) * error > 0 ? streak : undefined;
  return {
    firstStep: kept?.firstStep ?? step,
    errors: [...(kept?.errors.slice(1 - LASTING_LEVEL) ?? []), error],
    missed: predicted,
    isExpected: isExpected || (isAccepted && (kept?.isExpected ?? false)),
  };
}

class Habit {
  private readonly onsets: number[] = [];
  private isFormed = false;

  note(point: number): void {
    this.isFormed = this.holds(point);
    this.onsets.push(point);
    this.isFormed ||= this.hasRecent(HABIT.begins, point);
  }

  holds(point: number): boolean {
    return this.isFormed && this.hasRecent(HABIT.lasts, point);
  }

  private hasRecent(count: number, point: number): boolean {
    return point - (this.onsets.at(-count) ?? -Infinity) <= HABIT.points;
  }
}

/** Holds the points that stay out of the baseline, until they show that the table itself has changed. */
export class VolumeDepartures {
  private points = 0;
  private streak: Streak | undefined;
  private readonly cycles: { length: number; streaks: Map<number, Streak> }[];
  private readonly empty = new Habit();
  private readonly erratic = new Habit();
  private recovery: { error: number; until: number } | undefined;

  constructor(private readonly stepsPerDay: number) {
    const lengths = stepsPerDay > 1 ? [stepsPerDay, 7 * stepsPerDay] : [7];
    this.cycles = lengths.map((length) => ({ length, streaks: new Map() }));
  }

  get isUnderWay(): boolean {
    return this.streak !== undefined;
  }

  /** Even a table that is often empty is not empty for long. */
  get mayBeEmpty(): boolean {
    return this.empty.holds(this.points) && (this.streak?.errors.length ?? 0) < LASTING_LEVEL;
  }

  /** Errors that pass for now. An expected point may be a single one or a new level: the next point tells which. */
  vouchedFor(step: number): number[] {
    const errors = this.streak?.isExpected ? [...this.streak.errors] : [];
    for (const { length, streaks } of this.cycles) {
      const streak = streaks.get(modulo(step, length));
      if (streak?.isExpected) errors.push(...streak.errors);
    }
    if (this.recovery && step <= this.recovery.until) errors.push(this.recovery.error);
    return errors;
  }

  noteOrdinary(step: number, rows: number, predicted: number): void {
    this.points++;
    // An idle weekend says nothing of whether the weekdays' new level lasts.
    if (this.streak && rows > 0 && predicted >= this.streak.missed / 20) this.streak = undefined;
    for (const { length, streaks } of this.cycles) if (streaks.size > 0) streaks.delete(modulo(step, length));
  }

  note(departure: Departure): Lesson {
    const { step, rows, predicted, isAccepted } = departure;
    this.points++;
    const streak = extend(this.streak, departure);
    this.streak = streak;
    const habit = rows === 0 ? this.empty : this.erratic;
    const isOnset = streak.errors.length === 1;
    if (isOnset) habit.note(this.points);

    const isRecovery = isAccepted && rows > predicted && step <= (this.recovery?.until ?? -Infinity);
    const isConfirmed = isAccepted && streak.isExpected && !isOnset;
    const hasLasted = streak.errors.length >= LASTING_LEVEL && step - streak.firstStep >= this.stepsPerDay;
    // Nothing at all never becomes the level: a dead feed must not turn green.
    if (rows > 0 && (isRecovery || isConfirmed || hasLasted)) return this.adoptLevel(streak, departure);
    const isHabit = habit.holds(this.points);
    // Empty days at random belong to no weekday. Empty hours are as frequent when they do belong to an hour.
    if (rows === 0 && isHabit && this.stepsPerDay === 1) return undefined;
    // A long streak is about the level, and would otherwise teach every weekday in turn.
    const cycle = step - streak.firstStep < 2 * this.stepsPerDay ? this.lastingCycle(departure) : undefined;
    if (cycle) return { cycle };
    return rows > 0 && isOnset && isHabit ? "noise" : undefined;
  }

  private adoptLevel({ errors }: Streak, { step, isAccepted }: Departure): Lesson {
    const level = median(errors.slice(isAccepted ? -1 : -3));
    const until = step + RECOVERY_DAYS * this.stepsPerDay;
    this.recovery = level < 0 && !isAccepted ? { error: -level, until } : undefined;
    this.streak = undefined;
    for (const { streaks } of this.cycles) streaks.clear();
    return { level };
  }

  private lastingCycle(departure: Departure): number | undefined {
    for (const { length, streaks } of this.cycles) {
      const place = modulo(departure.step, length);
      const streak = extend(streaks.get(place), departure);
      streaks.set(place, streak);
      if (streak.errors.length >= (streak.isExpected && departure.isAccepted ? 2 : LASTING_STEP)) {
        streaks.delete(place);
        return length;
      }
    }
    return undefined;
  }
}
