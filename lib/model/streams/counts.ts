// What some windows held. Counts add up, in any order, across windows and watchers.

import * as z from "zod";
import { sumBy } from "@/lib/model/collections";
import { Label } from "@/lib/model/fields";
import { LIMITS } from "@/lib/model/limits";

const Whole = z.int().min(0);

/** Each bucket of delays is this many times as wide as the one before, so a quantile is within 2% of the true one. */
export const DELAY_GROWTH = 1.04;

export const WindowCounts = z.strictObject({
  messages: Whole.describe("Those that were read and judged."),
  dropped: Whole,
  quarantined: Whole,
  tombstones: Whole,
  unread: Whole.describe("Offsets that sampling passed over."),
  checks: z.array(z.strictObject({ name: Label, judged: Whole, failed: Whole })).max(LIMITS.checksPerRun),
  delays: z
    .array(z.tuple([Whole.max(1000), Whole]))
    .max(1001)
    .describe(`Pairs of a bucket and its messages. Bucket n ends at ${DELAY_GROWTH}^n ms.`),
});
export type Counts = z.output<typeof WindowCounts>;
export type CheckCounts = Counts["checks"][number];
export type Delays = Counts["delays"];

export const NO_COUNTS: Counts = {
  messages: 0,
  dropped: 0,
  quarantined: 0,
  tombstones: 0,
  unread: 0,
  checks: [],
  delays: [],
};

export function addCounts(all: Counts[]): Counts {
  const sum = { ...NO_COUNTS };
  const checks = new Map<string, CheckCounts>();
  const delays = new Map<number, number>();
  for (const each of all) {
    for (const key of ["messages", "dropped", "quarantined", "tombstones", "unread"] as const) sum[key] += each[key];
    for (const { name, judged, failed } of each.checks) {
      const before = checks.get(name) ?? { judged: 0, failed: 0 };
      checks.set(name, { name, judged: before.judged + judged, failed: before.failed + failed });
    }
    for (const [bucket, messages] of each.delays) delays.set(bucket, (delays.get(bucket) ?? 0) + messages);
  }
  return { ...sum, checks: [...checks.values()], delays: [...delays].sort((a, b) => a[0] - b[0]) };
}

/** A message from the future has no delay. */
export function bucketOf(delayMs: number): number {
  return Math.ceil(Math.log(Math.max(1, delayMs)) / Math.log(DELAY_GROWTH));
}

/** In milliseconds. Takes buckets in order. */
export function delayAt(delays: Delays, quantile: number): number | null {
  let rank = quantile * sumBy(delays, ([, messages]) => messages);
  for (const [bucket, messages] of delays) {
    rank -= messages;
    if (rank <= 0) return bucket === 0 ? 0 : Math.round((2 * DELAY_GROWTH ** bucket) / (1 + DELAY_GROWTH));
  }
  return null;
}
