// The `dataVersion` of a schema monitor's runs, by which the monitors tell them from other tools' runs.
const PREFIX = "look:";

/** A look that could not tell whether the data had changed. */
export const BLIND_LOOK = `${PREFIX}blind`;

export function lookVersion(changedAt: number | null): string {
  return PREFIX + (changedAt ?? 0);
}

/** When the data was last seen to change, or 0. Undefined for a run that is no look. */
export function readLookVersion(version: string | null): number | "blind" | undefined {
  if (!version?.startsWith(PREFIX)) return undefined;
  return version === BLIND_LOOK ? "blind" : Number(version.slice(PREFIX.length));
}
