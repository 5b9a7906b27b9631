import { modulo, Recent } from "./statistics";

/** Added to both counts before they are compared, so that 2 rows for 1 is no doubling. */
const CUSHION = 5;
/** The share of a surprise that moves the level. */
const STEADY = 0.15;
const QUICK = 0.5;
const CYCLES_KEPT = 7;
const RECORD_RATE = 0.05;

/** How far a count is from its prediction, as a log ratio. */
export function errorOf(rows: number, expected: number): number {
  return Math.log((rows + CUSHION) / (expected + CUSHION));
}

/** The count that is this far from the prediction. */
export function rowsAt(error: number, expected: number): number {
  return Math.max(0, (expected + CUSHION) * Math.exp(error) - CUSHION);
}

/** A moving level, times the share of it that each step of a cycle usually gets. The shares also absorb a trend. */
class Forecaster {
  private level = 0;
  private readonly shares: (Recent | undefined)[];
  private scored = 0;
  private meanError = 0;

  constructor(
    readonly cycle: number,
    private readonly rate: number,
  ) {
    this.shares = new Array(cycle).fill(undefined);
  }

  /** Steep, so that a forecaster with the wrong cycle has no say. */
  get weight(): number {
    const skill = 1 / (this.meanError + 0.001);
    const cubed = skill * skill * skill;
    return this.scored === 0 ? 1e-12 : cubed * cubed;
  }

  /** Not a number until this step of the cycle has been seen. */
  predict(step: number): number {
    return this.level * (this.shares[modulo(step, this.cycle)]?.quantile(0.5) ?? Number.NaN);
  }

  learn(step: number, rows: number): void {
    const error = errorOf(rows, this.predict(step));
    this.level ||= rows;
    if (!Number.isNaN(error)) {
      this.meanError += (Math.abs(error) - this.meanError) * Math.max(RECORD_RATE, 1 / ++this.scored);
      this.level *= Math.exp(this.rate * error);
    }
    const shares = this.shares[modulo(step, this.cycle)] ?? new Recent(CYCLES_KEPT);
    this.shares[modulo(step, this.cycle)] = shares;
    shares.add(this.level > 0 ? rows / this.level : 0);
  }

  scale(factor: number): void {
    this.level *= factor;
  }

  forget(step: number): void {
    this.shares[modulo(step, this.cycle)] = undefined;
  }
}

/** Forecasters with no cycle, a daily and a weekly one, each weighed by its recent record. */
export class VolumeForecast {
  private readonly weekly: Forecaster;
  private readonly all: Forecaster[];

  constructor(private readonly stepsPerDay: number) {
    this.weekly = new Forecaster(7 * stepsPerDay, STEADY);
    this.all = [new Forecaster(1, STEADY), this.weekly, new Forecaster(stepsPerDay > 1 ? stepsPerDay : 7, QUICK)];
    if (stepsPerDay > 1) this.all.push(new Forecaster(stepsPerDay, STEADY));
  }

  /** Not a number before the first point. */
  predict(step: number): number {
    let sum = 0;
    let weights = 0;
    for (const forecaster of this.all) {
      const rows = forecaster.predict(step);
      if (Number.isNaN(rows)) continue;
      sum += rows * forecaster.weight;
      weights += forecaster.weight;
    }
    return sum / weights;
  }

  /** The same time of day on each day of the week. Days that never have a load are left out. */
  acrossWeek(step: number): number[] {
    const week: number[] = [];
    for (let day = 0; day < 7; day++) {
      const rows = this.weekly.predict(step + day * this.stepsPerDay);
      if (!Number.isNaN(rows)) week.push(rows);
    }
    return week;
  }

  learn(step: number, rows: number): void {
    for (const forecaster of this.all) forecaster.learn(step, rows);
  }

  scale(factor: number): void {
    for (const forecaster of this.all) forecaster.scale(factor);
  }

  /** Takes `rows` as the usual from now on, for this step of every cycle that is at least so long. */
  replace(step: number, cycle: number, rows: number): void {
    for (const forecaster of this.all) if (forecaster.cycle >= cycle) forecaster.forget(step);
    this.learn(step, rows);
  }
}
