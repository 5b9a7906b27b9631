import { median } from "./statistics";
import type { Band } from "./verdict";
import { type Departure, VolumeDepartures } from "./volume-departures";
import { errorOf, rowsAt, VolumeForecast } from "./volume-forecast";
import { LEAST_REACH, VolumeNoise } from "./volume-noise";
import { VolumeOccasions } from "./volume-occasions";

/** A difference of this many rows is never an incident. */
const FEW_ROWS = 3;
/** From this prediction up, chance does not explain an empty load. */
const NEVER_EMPTY = 10;
/** A holiday may bring this share of the week's quietest day. The days beside it may fall half as far. */
const HOLIDAY_SHARE = 0.5;
/** Until a weekday has been seen three times, its odd count may have been a fault. */
const UNSURE_DAYS = 21;

export interface Finding {
  status: "learning" | "normal" | "incomplete" | "surplus";
  band: Band | null;
  /** What the band allows for besides the weekday, as in "on a public holiday". */
  occasion: string;
}

export const LEARNING: Finding = { status: "learning", band: null, occasion: "" };

/** The levels that a point may have, as errors from its prediction. */
type Leeway = readonly number[];

/** Judges a table's counts one step after another, and learns only from those that it accepts. */
export class VolumeModel {
  private forecast: VolumeForecast;
  private readonly noise: VolumeNoise;
  private readonly occasions: VolumeOccasions;
  private readonly departures: VolumeDepartures;
  private firstStep: number | undefined;

  constructor(
    private readonly stepsPerDay: number,
    private readonly holidays: ReadonlySet<number> | undefined,
  ) {
    this.forecast = new VolumeForecast(stepsPerDay);
    this.noise = new VolumeNoise(stepsPerDay);
    this.occasions = new VolumeOccasions(stepsPerDay, holidays);
    this.departures = new VolumeDepartures(stepsPerDay);
  }

  next(step: number, rows: number, isExpected: boolean): Finding {
    this.firstStep ??= step;
    const age = (step - this.firstStep) / this.stepsPerDay;
    const predicted = this.forecast.predict(step);
    const holiday = this.holidayWeight(step);
    if (age < 7 || !this.noise.isKnown) {
      if (holiday < 1) this.learn(step, rows, predicted, age);
      return LEARNING;
    }

    const leeway = holiday > 0 || age < UNSURE_DAYS ? this.leewayOn(step, predicted, holiday, age) : [];
    const ordinary = this.bandOf(step, predicted, leeway);
    const effect = this.occasions.effectOn(step);
    const vouched = this.departures.vouchedFor(step);
    const isPlain = effect.usual === 0 && effect.possible.length + vouched.length === 0;
    const band = isPlain
      ? ordinary
      : this.bandOf(step, rowsAt(effect.usual, predicted), [...leeway, ...effect.possible, ...vouched]);
    const isAccepted = isExpected || isWithin(rows, band) || (rows === 0 && this.departures.mayBeEmpty);

    if (isWithin(rows, ordinary)) {
      this.occasions.note(step, 0, false);
      if (holiday < 1) {
        this.departures.noteOrdinary(step, rows, predicted);
        this.learn(step, rows, predicted, age);
      }
    } else {
      this.occasions.note(step, this.departures.isUnderWay ? 0 : errorOf(rows, predicted), isExpected);
      const isExplained = holiday === 1 || (effect.name !== "" && isWithin(rows, band));
      if (!isExplained) this.depart({ step, rows, predicted, isExpected, isAccepted });
    }
    return {
      status: isAccepted ? "normal" : rows < band.low ? "incomplete" : "surplus",
      band,
      occasion: holiday === 0 ? effect.name : `${holiday === 1 ? "on" : "beside"} a public holiday`,
    };
  }

  private bandOf(step: number, expected: number, leeway: Leeway): Band {
    const least = leeway.reduce((lowest, error) => Math.min(lowest, error), 0);
    const most = leeway.reduce((highest, error) => Math.max(highest, error), 0);
    const low = Math.min(rowsAt(least - this.noise.reachBelow(step), expected), expected - FEW_ROWS);
    const high = Math.max(rowsAt(most + this.noise.reachAbove(step), expected), expected + FEW_ROWS);
    const lowestLevel = least === 0 ? expected : rowsAt(least, expected);
    return { low: Math.max(Math.round(low), lowestLevel >= NEVER_EMPTY ? 1 : 0), expected, high: Math.round(high) };
  }

  private holidayWeight(step: number): number {
    const day = Math.floor(step / this.stepsPerDay);
    if (this.holidays?.has(day)) return 1;
    return this.holidays?.has(day - 1) || this.holidays?.has(day + 1) ? 0.5 : 0;
  }

  private leewayOn(step: number, predicted: number, holiday: number, age: number): Leeway {
    const week = this.forecast.acrossWeek(step);
    const oddness = age < UNSURE_DAYS && week.length > 0 ? errorOf(median(week), predicted) : 0;
    const unsure = Math.abs(oddness) > LEAST_REACH ? oddness : 0;
    if (holiday === 0) return [unsure];
    // A holiday may resemble any day of the week, also one with no load.
    const quietest = week.length < 7 && holiday === 1 ? 0 : Math.min(predicted, ...week);
    const ends = [quietest * HOLIDAY_SHARE, Math.max(predicted, ...week)];
    return [unsure, ...ends.map((rows) => holiday * errorOf(rows, predicted))];
  }

  private learn(step: number, rows: number, predicted: number, age: number): void {
    // The weekly forecasters earn their say on the eighth day.
    if (!Number.isNaN(predicted)) this.noise.add(step, errorOf(rows, predicted), age < 8);
    this.forecast.learn(step, rows);
  }

  private depart(departure: Departure): void {
    const { step, rows, predicted } = departure;
    const lesson = this.departures.note(departure);
    if (!lesson) return;
    if (lesson === "noise") this.noise.add(step, errorOf(rows, predicted), false);
    else if ("cycle" in lesson) this.forecast.replace(step, lesson.cycle, rows);
    else if (predicted >= 1) this.forecast.scale(Math.max(1, rowsAt(lesson.level, predicted)) / predicted);
    else {
      // A table that was empty until now has no level to scale, so it begins again.
      this.forecast = new VolumeForecast(this.stepsPerDay);
      this.forecast.learn(step, rows);
      this.firstStep = step;
    }
  }
}

function isWithin(rows: number, { low, high }: Band): boolean {
  return rows >= low && rows <= high;
}
