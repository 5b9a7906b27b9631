import { compareNumber, isNumber } from "lossless-json";

export const BOUND_NAMES = ["min", "max", "above", "below"] as const;
export type BoundName = (typeof BOUND_NAMES)[number];

/** `min` and `max` are themselves allowed, `above` and `below` are not. `outside` turns the whole range around. */
export type Bounds = { [Name in BoundName]?: string | number } & { outside?: boolean };

export const COMPARISONS = { min: ">=", max: "<=", above: ">", below: "<" } as const;
const WORDS = { min: "at least", max: "at most", above: "above", below: "below" };
const ISO_TIME = /^\d{4}-\d\d-\d\d([ T][\d:]+)?$/;

export function limitsOf(bounds: Bounds): [BoundName, string][] {
  return (["min", "above", "max", "below"] as const).flatMap((name): [BoundName, string][] =>
    bounds[name] === undefined ? [] : [[name, String(bounds[name])]],
  );
}

export function isBounded(bounds: Bounds): boolean {
  return limitsOf(bounds).length > 0;
}

const isLower = (name: BoundName): boolean => name === "min" || name === "above";
const isStrict = (name: BoundName): boolean => name === "above" || name === "below";

/** `order` is negative when the value is less than the limit. */
function meets(name: BoundName, order: number): boolean {
  return order === 0 ? !isStrict(name) : isLower(name) ? order > 0 : order < 0;
}

/** A number that is given as text is compared by every digit. NaN is in no range. */
export function isWithin(value: number | string, bounds: Bounds): boolean {
  const orderTo = (limit: string): number =>
    typeof value === "string" && isNumber(value) && isNumber(limit)
      ? compareNumber(value, limit)
      : Number(value) - Number(limit);
  const isInside = limitsOf(bounds).every(([name, limit]) => meets(name, orderTo(limit)));
  return !Number.isNaN(Number(value)) && isInside !== Boolean(bounds.outside);
}

/** NaN when the order cannot be told without the column's type. */
function compareLiterals(a: string, b: string): number {
  if (a === b) return 0;
  if (isNumber(a) && isNumber(b)) return compareNumber(a, b);
  return ISO_TIME.test(a) && ISO_TIME.test(b) && a.length === b.length ? (a < b ? -1 : 1) : Number.NaN;
}

function coversLimits(inner: Bounds[], outer: Bounds): boolean {
  return limitsOf(outer).every(([name, limit]) =>
    inner.flatMap(limitsOf).some(([ours, value]) => {
      const order = compareLiterals(value, limit);
      return isLower(ours) === isLower(name) && (meets(name, order) || (order === 0 && isStrict(ours)));
    }),
  );
}

/** Whether a value that is within all of `inner` is sure to be within `outer`. */
export function staysWithin(inner: Bounds[], outer: Bounds): boolean {
  const alike = inner.filter(({ outside }) => Boolean(outside) === Boolean(outer.outside));
  return outer.outside ? alike.some((gap) => coversLimits([outer], gap)) : coversLimits(alike, outer);
}

export function describeBounds(bounds: Bounds): string {
  const { min, max, outside } = bounds;
  const limits = limitsOf(bounds);
  const isClosed = limits.length === 2 && min !== undefined && max !== undefined;
  const closed = min === max ? `${min}` : `from ${min} to ${max}`;
  const range = isClosed ? closed : limits.map(([name, limit]) => `${WORDS[name]} ${limit}`).join(" and ");
  return outside ? `anything but ${range}` : range;
}
