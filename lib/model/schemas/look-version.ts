// The `dataVersion` of a schema monitor's runs, by which the monitors tell them from other tools' runs.
export const LOOK_PREFIX = "look:";

/** A look that could not tell whether the data had changed. */
export const BLIND_LOOK = `${LOOK_PREFIX}blind`;

export interface LookVersion {
  /** When the data was last seen to change, or 0. */
  changedAt: number;
  /** How often the table is looked at from then on. */
  everyMs?: number;
}

export function lookVersion(changedAt: number | null, everyMs?: number): string {
  return `${LOOK_PREFIX}${changedAt ?? 0}${everyMs ? `/${everyMs}` : ""}`;
}

/** Undefined for a run that is no look. */
export function readLookVersion(version: string | null): LookVersion | "blind" | undefined {
  if (!version?.startsWith(LOOK_PREFIX)) return undefined;
  if (version === BLIND_LOOK) return "blind";
  const [changedAt = Number.NaN, everyMs] = version.slice(LOOK_PREFIX.length).split("/").map(Number);
  return Number.isNaN(changedAt) ? undefined : { changedAt, everyMs };
}
