import { median, modulo } from "./statistics";
import type { Band } from "./verdict";
import { errorOf, rowsAt, VolumeForecast } from "./volume-forecast";
import { VolumeNoise } from "./volume-noise";
import { VolumeOccasions } from "./volume-occasions";

/** A difference of this many rows is never an incident. */
const FEW_ROWS = 3;
/** From this prediction up, chance does not explain an empty load. */
const NEVER_EMPTY = 10;
/** A holiday may bring half of the week's quietest day. The days beside it may fall half as far. */
const HOLIDAY_SHARE = 0.5;
/** So many departures the same way are the new usual: in a row, or at the same step of a cycle. */
const LASTING_LEVEL = 5;
const LASTING_STEP = 3;
/** So many separate departures among the newest points are the table's nature. */
const HABIT = { times: 5, points: 30 };
/** For this long after a fall was learned, the former level may come back. */
const RECOVERY_DAYS = 28;

export interface Finding {
  status: "learning" | "normal" | "incomplete" | "surplus";
  band: Band | null;
  /** What the band allows for besides the weekday, as in "on a public holiday". */
  occasion: string;
}

/** Departures the same way, with no ordinary point between them. */
interface Streak {
  firstStep: number;
  errors: number[];
  /** The newest prediction that was missed. */
  missed: number;
  isExpected: boolean;
}

interface Departure {
  step: number;
  rows: number;
  predicted: number;
  isExpected: boolean;
}

function extend(streak: Streak | undefined, { step, rows, predicted, isExpected }: Departure): Streak {
  const error = errorOf(rows, predicted);
  const kept = streak && (streak.errors[0] ?? 0) * error > 0 ? streak : undefined;
  return {
    firstStep: kept?.firstStep ?? step,
    errors: [...(kept?.errors.slice(-LASTING_LEVEL) ?? []), error],
    missed: predicted,
    isExpected: isExpected || (kept?.isExpected ?? false),
  };
}

/** Judges a table's counts one step after another, and learns only from those that it accepts. */
export class VolumeModel {
  private forecast: VolumeForecast;
  private readonly noise: VolumeNoise;
  private readonly occasions: VolumeOccasions;
  private firstStep: number | undefined;
  private seen = 0;
  private streak: Streak | undefined;
  private readonly cycles: { length: number; streaks: Map<number, Streak> }[];
  /** The points at which streaks began. */
  private readonly onsets = { empty: [] as number[], other: [] as number[] };
  private recovery: { error: number; until: number } | undefined;

  constructor(
    private readonly stepsPerDay: number,
    private readonly holidays: ReadonlySet<number> | undefined,
  ) {
    this.forecast = new VolumeForecast(stepsPerDay);
    this.noise = new VolumeNoise(stepsPerDay);
    this.occasions = new VolumeOccasions(stepsPerDay, holidays);
    const lengths = stepsPerDay > 1 ? [stepsPerDay, 7 * stepsPerDay] : [7];
    this.cycles = lengths.map((length) => ({ length, streaks: new Map() }));
  }

  next(step: number, rows: number, isExpected: boolean): Finding {
    this.seen++;
    this.firstStep ??= step;
    const predicted = this.forecast.predict(step);
    const holiday = this.holidayWeight(step);
    const inFirstWeek = step - this.firstStep < 7 * this.stepsPerDay;
    if (inFirstWeek || !this.noise.isKnown) {
      if (holiday < 1) {
        if (!Number.isNaN(predicted)) this.noise.add(step, errorOf(rows, predicted), inFirstWeek);
        this.forecast.learn(step, rows);
      }
      return { status: "learning", band: null, occasion: "" };
    }

    const below = this.noise.reachBelow(step);
    const above = this.noise.reachAbove(step);
    const effect = this.occasions.effectOn(step);
    let [least, most] = holiday > 0 ? this.holidayErrors(step, predicted, holiday) : [0, 0];
    const ordinary = this.bandOf(predicted, least - below, most + above);
    let band = ordinary;
    const possible = this.vouchedFor(step, effect.possible);
    if (effect.usual !== 0 || possible.length > 0) {
      const expected = rowsAt(effect.usual, predicted);
      least = Math.min(least, ...possible);
      most = Math.max(most, ...possible);
      band = this.bandOf(expected, least - below, most + above, rowsAt(least, expected));
    }

    const isAccepted = isExpected || (rows === 0 && this.isHabit(this.onsets.empty));
    const status = isAccepted ? "normal" : rows < band.low ? "incomplete" : rows > band.high ? "surplus" : "normal";
    if (rows < ordinary.low || rows > ordinary.high) {
      this.occasions.note(step, this.streak ? 0 : errorOf(rows, predicted), isExpected);
      const isExplained = holiday === 1 || (status === "normal" && !isExpected && effect.name !== "");
      if (!isExplained) this.noteDeparture({ step, rows, predicted, isExpected }, status === "normal");
    } else {
      this.occasions.note(step, 0, false);
      if (holiday === 0) this.noteOrdinary(step, rows, predicted);
    }
    const occasion = holiday === 0 ? effect.name : `${holiday === 1 ? "on" : "beside"} a public holiday`;
    return { status, band, occasion };
  }

  private bandOf(expected: number, least: number, most: number, lowestLevel = expected): Band {
    const low = Math.floor(Math.min(rowsAt(least, expected), expected - FEW_ROWS) + 1e-6);
    return {
      low: Math.max(low, lowestLevel >= NEVER_EMPTY && least > -Infinity ? 1 : 0),
      expected,
      high: Math.ceil(Math.max(rowsAt(most, expected), expected + FEW_ROWS) - 1e-6),
    };
  }

  private holidayWeight(step: number): number {
    const day = Math.floor(step / this.stepsPerDay);
    if (this.holidays?.has(day)) return 1;
    return this.holidays?.has(day - 1) || this.holidays?.has(day + 1) ? 0.5 : 0;
  }

  /** A holiday may resemble any day of the week. */
  private holidayErrors(step: number, predicted: number, weight: number): [number, number] {
    const week = [predicted, ...this.forecast.acrossWeek(step)];
    const quietest = Math.min(...week);
    if (weight === 1 && quietest < NEVER_EMPTY) return [-Infinity, errorOf(Math.max(...week), predicted)];
    return [weight * errorOf(quietest * HOLIDAY_SHARE, predicted), weight * errorOf(Math.max(...week), predicted)];
  }

  /** An expected point may be a single one or a new level, so both pass until the next point tells which. */
  private vouchedFor(step: number, known: readonly number[]): readonly number[] {
    let errors = known;
    if (this.streak?.isExpected) errors = [...errors, ...this.streak.errors];
    for (const { length, streaks } of this.cycles) {
      const streak = streaks.get(modulo(step, length));
      if (streak?.isExpected) errors = [...errors, ...streak.errors];
    }
    return this.recovery && step <= this.recovery.until ? [...errors, this.recovery.error] : errors;
  }

  private isHabit(onsets: number[]): boolean {
    return this.seen - (onsets.at(-HABIT.times) ?? -Infinity) <= HABIT.points;
  }

  private noteOrdinary(step: number, rows: number, predicted: number): void {
    // An idle weekend says nothing of whether the weekdays' new level lasts.
    if (this.streak && predicted >= this.streak.missed / 20) this.streak = undefined;
    for (const { length, streaks } of this.cycles) streaks.delete(modulo(step, length));
    this.noise.add(step, errorOf(rows, predicted), false);
    this.forecast.learn(step, rows);
  }

  private noteDeparture(departure: Departure, isAccepted: boolean): void {
    const { step, rows, predicted } = departure;
    const error = errorOf(rows, predicted);
    const streak = extend(this.streak, departure);
    this.streak = streak;
    if (streak.errors.length === 1) {
      const onsets = rows === 0 ? this.onsets.empty : this.onsets.other;
      onsets.push(this.seen);
      if (rows > 0 && this.isHabit(onsets)) this.noise.add(step, error, false);
    }

    const isRecovery = isAccepted && error > 0 && step <= (this.recovery?.until ?? -Infinity);
    const isConfirmed = streak.isExpected && isAccepted && streak.errors.length > 1;
    const hasLasted = streak.errors.length >= LASTING_LEVEL && step - streak.firstStep >= this.stepsPerDay;
    // Nothing at all never becomes the level: a dead feed must not turn green.
    if (rows > 0 && (isRecovery || isConfirmed || hasLasted)) {
      this.adoptLevel(departure, median(streak.errors.slice(isAccepted ? -1 : -3)), !isAccepted);
    } else if (step - streak.firstStep < 3 * this.stepsPerDay) this.noteInCycles(departure, isAccepted);
  }

  private adoptLevel({ step, rows, predicted }: Departure, error: number, mayRecover: boolean): void {
    if (predicted >= 1) this.forecast.scale(Math.max(1, rowsAt(error, predicted)) / predicted);
    else {
      // A table that was empty until now has no level to scale.
      this.forecast = new VolumeForecast(this.stepsPerDay);
      this.forecast.learn(step, rows);
      this.firstStep = step;
    }
    const until = step + RECOVERY_DAYS * this.stepsPerDay;
    this.recovery = mayRecover && error < 0 ? { error: -error, until } : undefined;
    this.streak = undefined;
    for (const { streaks } of this.cycles) streaks.clear();
  }

  private noteInCycles(departure: Departure, isAccepted: boolean): void {
    const { step, rows } = departure;
    for (const { length, streaks } of this.cycles) {
      const streak = extend(streaks.get(modulo(step, length)), departure);
      streaks.set(modulo(step, length), streak);
      if (streak.errors.length >= (streak.isExpected && isAccepted ? 2 : LASTING_STEP)) {
        this.forecast.replace(step, length, rows);
        streaks.delete(modulo(step, length));
      }
    }
  }
}
