import { modulo, Recent } from "./statistics";

/** The band's reach in usual errors. A surplus must be far above, because busy days are common and harmless. */
const REACH_BELOW = 3.6;
const REACH_ABOVE = 5;
/** As a log ratio, about 15%: a smaller change is no incident, however steady the table. */
const LEAST_REACH = 0.15;
const USUAL = 0.8;
/** How much one weekday's, or one hour's, own errors count. */
const OWN_WEIGHT = 0.3;
const ENOUGH = 6;

/** How far healthy points fall from their prediction: below it, above it, and at each step of the cycle. */
export class VolumeNoise {
  private readonly below: Recent;
  private readonly above: Recent;
  private readonly own: Recent[];
  /** Both sides' errors, until each side has enough. */
  private readonly early = new Recent(4 * ENOUGH);
  /** The first week's errors, made before any weekday was known. They serve only until there are others. */
  private readonly firstWeek = new Recent(4 * ENOUGH);
  private latest = 0;

  constructor(stepsPerDay: number) {
    const [perSide, perStep, cycle] = stepsPerDay > 1 ? [150, 16, stepsPerDay] : [50, 8, 7];
    this.below = new Recent(perSide);
    this.above = new Recent(perSide);
    this.own = Array.from({ length: cycle }, () => new Recent(perStep));
  }

  get isKnown(): boolean {
    return this.firstWeek.count + this.early.count >= ENOUGH;
  }

  add(step: number, error: number, inFirstWeek: boolean): void {
    this.latest = Math.abs(error);
    if (inFirstWeek) {
      this.firstWeek.add(this.latest);
      return;
    }
    (error > 0 ? this.above : this.below).add(this.latest);
    this.own[modulo(step, this.own.length)]?.add(this.latest);
    if (Math.min(this.above.count, this.below.count) < 2 * ENOUGH) this.early.add(this.latest);
  }

  reachBelow(step: number): number {
    return this.reach(step, this.below, REACH_BELOW);
  }

  reachAbove(step: number): number {
    return this.reach(step, this.above, REACH_ABOVE);
  }

  private reach(step: number, side: Recent, multiple: number): number {
    const pooled = this.early.count < ENOUGH && this.firstWeek.count > this.early.count ? this.firstWeek : this.early;
    const errors = side.count < 2 * ENOUGH ? pooled : side;
    const usual = errors.quantile(USUAL);
    const own = this.own[modulo(step, this.own.length)];
    const blend = own && own.count > 2 ? usual + OWN_WEIGHT * (own.quantile(USUAL) - usual) : usual;
    // Few errors understate the noise, and one surprise tends to bring another.
    return Math.max(LEAST_REACH, multiple * blend * (1 + 2 / errors.count)) + this.latest;
  }
}
