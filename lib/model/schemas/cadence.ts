// How often a table is looked at.
import type { Reach } from "@/lib/model/reach";
import { isImportantBy, type Tier } from "@/lib/model/tier";
import { HOUR, MINUTE } from "@/lib/model/time";

export const CADENCES = { critical: 5 * MINUTE, important: 15 * MINUTE, ordinary: HOUR, minor: 6 * HOUR } as const;
const READ_BY_OTHERS = 30 * MINUTE;
/** A table is scanned for at most this share of the time. */
const SCAN_SHARE = 1 / 50;
const LOOKS_PER_INTERVAL = 4;

export interface Use {
  tier: Tier | null;
  reach: Reach;
  /** Its stated freshness limit. */
  intervalHours: number | null;
  scanMs: number;
}

export interface Cadence {
  everyMs: number;
  /** Completes "because ...". */
  because: string;
}

function byUse({ tier, reach }: Use): Cadence {
  if (tier) return { everyMs: CADENCES[tier], because: `its tier is ${tier}` };
  if (isImportantBy(tier, () => reach.consumers > 0))
    return { everyMs: CADENCES.important, because: "a consumer is downstream" };
  if (reach.datasets > 0) return { everyMs: READ_BY_OTHERS, because: "other datasets are made from it" };
  return { everyMs: CADENCES.ordinary, because: "nothing is known to read it" };
}

function inSteps(ms: number, round: (steps: number) => number): number {
  return Math.max(1, round(ms / CADENCES.critical)) * CADENCES.critical;
}

export function cadenceOf(use: Use): Cadence {
  const usual = byUse(use);
  const rest = inSteps(use.scanMs / SCAN_SHARE, Math.ceil);
  const paced = rest > usual.everyMs ? { everyMs: rest, because: "it is slow to scan" } : usual;
  const stated = inSteps(((use.intervalHours ?? Infinity) * HOUR) / LOOKS_PER_INTERVAL, Math.floor);
  return stated < paced.everyMs ? { everyMs: stated, because: "it has a stated interval" } : paced;
}

/** Looks keep to the clock, so that tables share them, and so that a nightly load is seen at the same time each night. */
export function nextSlot(after: number, everyMs: number): number {
  return (Math.floor(after / everyMs) + 1) * everyMs;
}
