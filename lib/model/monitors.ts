export const MONITORS = ["freshness", "completeness", "dropRate"] as const;
export type Monitor = (typeof MONITORS)[number];

export const MONITOR_NAMES: Record<Monitor, string> = {
  freshness: "Freshness",
  completeness: "Completeness",
  dropRate: "Drop rate",
};

/** Rows that loads added, the growth of a table that only grows, or the size of any other. */
export const MEASURES = ["loaded", "growth", "size"] as const;
export type Measure = (typeof MEASURES)[number];

export interface MonitorSettings {
  /** The most that the rows may differ by, as a fraction. */
  dayOnDay?: number;
  weekOnWeek?: number;
  /** Monitors that learn nothing. Stated limits still hold. */
  disabled?: Monitor[];
  timezone?: string;
  /** The contract's freshness only warns, so passing its limit is not stale. */
  freshnessWarns?: boolean;
}
