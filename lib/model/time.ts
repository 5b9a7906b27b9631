/** Times are milliseconds since 1970 and days are whole UTC days since 1970, in code and in the store. */
export const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

export function dayOf(time: number): number {
  return Math.floor(time / DAY);
}

export function isoTime(time: number): string {
  return new Date(time).toISOString().replace(".000Z", "Z");
}

export function isoTimeOrNull(time: number | null): string | null {
  return time === null ? null : isoTime(time);
}

export function isoDay(day: number): string {
  return isoTime(day * DAY).slice(0, 10);
}

const TIMESTAMP = /^(\d{4})-(\d\d)-(\d\d)[T ](\d\d:\d\d)(?::(\d\d)(?:[.,](\d+))?)? ?(Z|UTC|[+-]\d\d(?::?\d\d)?)?$/i;

/**
 * Reads an ISO 8601 time, or gives undefined. One with no offset is read only when the format says it is UTC,
 * since `Date.parse` would take the host's zone.
 */
export function parseTime(text: string, zoneless: "utc" | "refuse"): number | undefined {
  const match = TIMESTAMP.exec(text.trim());
  if (!match) return undefined;
  const [, year, month, day, minutes, seconds = "00", fraction = "", zone] = match;
  if (!zone && zoneless === "refuse") return undefined;
  // Date.parse rolls 30 February over into March.
  if (Number(day) > 28 && new Date(Date.UTC(Number(year), Number(month) - 1, Number(day))).getUTCDate() < 28) {
    return undefined;
  }
  const offset = zone && /^[+-]/.test(zone) ? `${zone.slice(0, 3)}:${zone.length > 3 ? zone.slice(-2) : "00"}` : "Z";
  const time = Date.parse(
    `${year}-${month}-${day}T${minutes}:${seconds}.${fraction.padEnd(3, "0").slice(0, 3)}${offset}`,
  );
  return Number.isNaN(time) ? undefined : time;
}
