import { modulo, Recent } from "./statistics";

/** The band's reach in usual errors, and how many errors are kept. More of them allow a closer band. */
const DAILY = { reach: 4, perSide: 50, perStep: 8 };
const WITHIN_A_DAY = { reach: 3.5, perSide: 150, perStep: 16 };
/** On a noisy table a surplus must be further out, because busy days are common and harmless. */
const FURTHER_ABOVE = 0.4;
/** As a log ratio, about 15%: a smaller change is no incident, however steady the table. */
export const LEAST_REACH = 0.15;
const USUAL = 0.8;
/** How much one weekday's, or one hour's, own errors count. */
const OWN_WEIGHT = 0.3;
const ENOUGH = 6;

/** How far healthy points fall from their prediction: below it, above it, and at each step of the cycle. */
export class VolumeNoise {
  private readonly multiple: number;
  private readonly below: Recent;
  private readonly above: Recent;
  private readonly own: Recent[];
  /** Both sides' errors, until each side has enough. */
  private readonly early = new Recent(4 * ENOUGH);
  /** The first week's errors, made before any weekday was known. They serve only until there are others. */
  private readonly firstWeek = new Recent(4 * ENOUGH);
  private latest = 0;

  constructor(stepsPerDay: number) {
    const { reach, perSide, perStep } = stepsPerDay > 1 ? WITHIN_A_DAY : DAILY;
    this.multiple = reach;
    this.below = new Recent(perSide);
    this.above = new Recent(perSide);
    this.own = Array.from({ length: stepsPerDay > 1 ? stepsPerDay : 7 }, () => new Recent(perStep));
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
    return this.reach(step, this.below);
  }

  reachAbove(step: number): number {
    const reach = this.reach(step, this.above);
    return reach + FURTHER_ABOVE * (reach - LEAST_REACH);
  }

  private reach(step: number, side: Recent): number {
    const pooled = this.early.count < ENOUGH && this.firstWeek.count > this.early.count ? this.firstWeek : this.early;
    const errors = side.count < 2 * ENOUGH ? pooled : side;
    const usual = errors.quantile(USUAL);
    const own = this.own[modulo(step, this.own.length)];
    const blend = own && own.count > 2 ? usual + OWN_WEIGHT * (own.quantile(USUAL) - usual) : usual;
    // Few errors understate the noise.
    const reach = Math.max(LEAST_REACH, this.multiple * blend * (1 + 1 / errors.count));
    // One surprise tends to bring another.
    return reach + 2 * Math.max(0, this.latest - Math.max(blend, LEAST_REACH / this.multiple));
  }
}
