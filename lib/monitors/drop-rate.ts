import { counted, formatRate } from "@/lib/model/format";
import { median } from "./statistics";
import type { Band } from "./verdict";

/** How many points before the judged one the monitor reads. */
export const DROP_RATE_HISTORY = 60;

/** A load, or a day of loads. */
export interface DropPoint {
  received: number;
  /** Dropped and quarantined. */
  removed: number;
  /** Rows that broke each expectation, by name. Leave out those that only warn. */
  failures?: Readonly<Record<string, number>>;
  /** A person said that this was expected. */
  expected?: boolean;
}

export interface DropRateVerdict {
  status: "learning" | "normal" | "jump";
  because: string;
  /** Fractions from 0 to 1. */
  band: Band | null;
  /** The expectation behind a jump, where counts tell. */
  expectation: string | null;
}

/** Judges the last point against those before it. Takes points oldest first. */
export function judgeDropRate(points: readonly DropPoint[]): DropRateVerdict {
  const point = points.at(-1);
  const earlier = points.slice(-DROP_RATE_HISTORY - 1, -1).filter(({ received }) => received > 0);
  if (!point?.received || earlier.length < 5) {
    return { status: "learning", because: "Learning the usual drop rate.", band: null, expectation: null };
  }
  const expected = median(earlier.map(({ removed, received }) => removed / received));
  const high = Math.min(1, 2 * expected + (4 * Math.sqrt(expected * point.received + 1)) / point.received);
  const rate = point.removed / point.received;
  const jumped = rate > high && !point.expected;
  const [top] = Object.entries(point.failures ?? {}).sort((a, b) => b[1] - a[1]);
  return {
    status: jumped ? "jump" : "normal",
    because: `Dropped ${formatRate(rate)} of ${counted(point.received, "row")}; usually ${formatRate(expected)}.`,
    band: { low: 0, expected, high },
    expectation: (jumped && top?.[0]) || null,
  };
}

/** The verdict on every point, each from the points before it. */
export function judgeDropRates(points: readonly DropPoint[]): DropRateVerdict[] {
  return points.map((_, index) => judgeDropRate(points.slice(0, index + 1)));
}
