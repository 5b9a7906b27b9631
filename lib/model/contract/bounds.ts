import { compareNumber, isNumber } from "lossless-json";

export interface Bounds {
  min?: string | number;
  max?: string | number;
}

const ISO_TIME = /^\d{4}-\d\d-\d\d([ T][\d:]+)?$/;

/** Negative when `a` is less. NaN when their order cannot be told without the column's type. */
function compareLiterals(a: string, b: string): number {
  if (a === b) return 0;
  if (isNumber(a) && isNumber(b)) return compareNumber(a, b);
  return ISO_TIME.test(a) && ISO_TIME.test(b) && a.length === b.length ? (a < b ? -1 : 1) : Number.NaN;
}

/** Whether, on one side, every value that `inner` lets through is let through by `outer` too. */
export function staysWithin(inner: Bounds, outer: Bounds, side: "min" | "max"): boolean {
  if (outer[side] === undefined) return true;
  if (inner[side] === undefined) return false;
  return compareLiterals(String(inner[side]), String(outer[side])) * (side === "min" ? 1 : -1) >= 0;
}

export function describeBounds({ min, max }: Bounds): string {
  if (min === undefined) return `at most ${max}`;
  return max === undefined ? `at least ${min}` : `from ${min} to ${max}`;
}
