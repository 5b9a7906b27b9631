// Tolerances as SQL.
import { anyOf } from "@/lib/engine/sql";
import type { Both } from "@/lib/model/diff/schema";
import type { Tolerance } from "@/lib/model/diff/tolerance";
import type { SideColumn } from "./columns";
import type { DiffDialect } from "./dialects";
import { type Operands, sharedDigits } from "./operands";

/** Makes SQL of two values, A's and B's. */
export type OfTwo = (a: string, b: string) => string;

export interface Nearness {
  /** TRUE where the values are within the tolerance. It may be NULL otherwise. */
  isWithin?: OfTwo;
  /** How far apart two finite numbers are, as a double. */
  gap?: OfTwo;
}

/** A double is this share of itself from the number that it was written as, at most, with room for one subtraction. */
const ROUNDING = "2.3e-16";
const TINY = "1e-280";

function placesIn(digits = ""): number {
  return digits.split(".")[1]?.length ?? 0;
}

function nearNumbers(
  dialect: DiffDialect,
  columns: Both<SideColumn>,
  isExact: boolean,
  tolerance: Tolerance,
): Nearness {
  const { absolute, percent } = tolerance;
  const double = (value: string): string => `CAST(${value} AS ${dialect.types.double})`;
  const { whole, places } = sharedDigits(columns);
  const scale = Math.max(places, placesIn(absolute));
  const isUnbounded = dialect.mostDigits === Number.POSITIVE_INFINITY;
  const decimal = isUnbounded ? "numeric" : `decimal(${whole + scale},${scale})`;
  const hasRoom = isExact && (isUnbounded || whole + scale < dialect.mostDigits);
  const widen = hasRoom ? (value: string): string => `CAST(${value} AS ${decimal})` : double;
  const distance: OfTwo = (a, b) => `abs(${widen(a)} - ${widen(b)})`;
  // Infinity is near nothing, and PostgreSQL throws where a double overflows or underflows.
  const ifFinite = (a: string, b: string, then: string): string =>
    `CASE WHEN abs(${double(a)}) < 8e307 AND abs(${double(b)}) < 8e307 THEN ${then} END`;
  const size: OfTwo = (a, b) => `greatest(abs(${double(a)}), abs(${double(b)}), ${TINY})`;
  // 1.01 and 1.00 are 0.01 apart, though their doubles are a little more. A limit finer than doubles proves nothing.
  const isRoughlyWithin = (a: string, b: string, limit: string): string =>
    `(${double(distance(a, b))} <= ${limit} + ${ROUNDING} * ${size(a, b)} AND ${limit} > 2 * ${ROUNDING} * ${size(a, b)})`;
  const isWithin: OfTwo = (a, b) => {
    const tests = [
      absolute && (hasRoom ? `${distance(a, b)} <= ${absolute}` : isRoughlyWithin(a, b, `${absolute}e0`)),
      percent && `(${size(a, b)} > ${TINY} AND ${isRoughlyWithin(a, b, `${percent}e-2 * ${size(a, b)}`)})`,
    ];
    return ifFinite(a, b, anyOf(tests));
  };
  return {
    isWithin: absolute || percent ? isWithin : undefined,
    gap: (a, b) => ifFinite(a, b, double(distance(a, b))),
  };
}

export function nearnessOf(
  dialect: DiffDialect,
  columns: Both<SideColumn>,
  { scale }: Operands,
  tolerance: Tolerance,
): Nearness {
  if (scale === "exact" || scale === "double") return nearNumbers(dialect, columns, scale === "exact", tolerance);
  if (!scale || !tolerance.seconds) return {};
  const interval = `INTERVAL '${tolerance.seconds}' SECOND`;
  return { isWithin: (a, b) => `(${a} <= ${b} + ${interval} AND ${b} <= ${a} + ${interval})` };
}
