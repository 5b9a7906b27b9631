import type { Health } from "@/lib/model/vocabulary";

export type HealthCounts = Record<Health, number>;

export function noHealthCounts(): HealthCounts {
  return { healthy: 0, unhealthy: 0, unknown: 0, unmonitored: 0 };
}

export function monitoredIn(counts: Omit<HealthCounts, "unmonitored">): number {
  return counts.healthy + counts.unhealthy + counts.unknown;
}

function percent(part: number, whole: number): number | null {
  return whole > 0 ? (100 * part) / whole : null;
}

export function percentHealthy(counts: Omit<HealthCounts, "unmonitored">): number | null {
  return percent(counts.healthy, monitoredIn(counts));
}

/** Percent healthy always travels with coverage, or checking one table of a hundred would look perfect. */
export function scoreHealth(
  counts: HealthCounts,
): HealthCounts & { percentHealthy: number | null; coverage: number | null } {
  const monitored = monitoredIn(counts);
  const coverage = percent(monitored, monitored + counts.unmonitored);
  return { ...counts, percentHealthy: percentHealthy(counts), coverage };
}

/** It is unhealthy or unknown, or a monitor has flagged it. */
export function needsAttention(health: string, flags: readonly unknown[] = []): boolean {
  return health === "unhealthy" || health === "unknown" || flags.length > 0;
}

/** A percentage from 0 to 100 as a rate from 0 to 1. */
export function asRate(percentage: number | null): number | null {
  return percentage === null ? null : percentage / 100;
}
