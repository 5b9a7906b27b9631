// A double holds 15 digits exactly, so rounding to them undoes the error of scaling: 1.1 / 100 is 0.011000000000000001.

export function percentToFraction(percent: number): number {
  return Number((percent / 100).toPrecision(15));
}

export function fractionToPercent(fraction: number): number {
  return Number((fraction * 100).toPrecision(15));
}
