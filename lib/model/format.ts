// Fixed to English and UTC, so that the server, the browser and an alert word a number alike.
import { DAY, HOUR, MINUTE } from "./time";

const WHOLE = new Intl.NumberFormat("en-US", { maximumFractionDigits: 0 });
const COMPACT = new Intl.NumberFormat("en-US", { notation: "compact", maximumFractionDigits: 1 });
const SMALL = new Intl.NumberFormat("en-US", { maximumSignificantDigits: 2 });
const TENTHS = new Intl.NumberFormat("en-US", { style: "percent", maximumFractionDigits: 1 });
const MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];

export function formatCount(count: number): string {
  return WHOLE.format(count);
}

export function formatCompact(count: number): string {
  return COMPACT.format(count);
}

/** "1 row", "41,200 rows". */
export function counted(count: number, singular: string, plural = `${singular}s`): string {
  return `${formatCount(count)} ${count === 1 ? singular : plural}`;
}

/** A fraction as a percentage that never rounds to 0% or 100% unless it is. */
export function formatRate(rate: number | null): string {
  if (rate === null) return "–";
  const percent = rate * 100;
  if (percent < 1) return `${SMALL.format(percent)}%`;
  if (percent <= 99.9 || percent >= 100) return TENTHS.format(rate);
  const digits = Math.ceil(-Math.log10(100 - percent) - 1e-9);
  return `${Number(percent.toFixed(digits))}%`;
}

export function formatDuration(ms: number): string {
  if (ms < HOUR) return counted(Math.max(1, Math.floor(ms / MINUTE)), "minute");
  if (ms < 2 * DAY) return counted(Math.floor(ms / HOUR), "hour");
  if (ms < 730 * DAY) return counted(Math.floor(ms / DAY), "day");
  return counted(Math.floor(ms / (365 * DAY)), "year");
}

export function formatAgo(time: number | string, now: number): string {
  const age = now - new Date(time).getTime();
  return age < MINUTE ? "just now" : `${formatDuration(age)} ago`;
}

/** "2 Jan". */
export function formatShortDate(time: number | string): string {
  const date = new Date(time);
  return `${date.getUTCDate()} ${MONTHS[date.getUTCMonth()]}`;
}

/** "2 Jan 2027". */
export function formatDate(time: number | string): string {
  return `${formatShortDate(time)} ${new Date(time).getUTCFullYear()}`;
}

/** "2 Jan 2027, 02:04 UTC". */
export function formatTime(time: number | string): string {
  return `${formatDate(time)}, ${new Date(time).toISOString().slice(11, 16)} UTC`;
}

/** "a, b and 3 more". */
export function formatList(names: string[], most = 2): string {
  const shown = names.length > most + 1 ? [...names.slice(0, most), `${names.length - most} more`] : names;
  return shown.length > 1 ? `${shown.slice(0, -1).join(", ")} and ${shown.at(-1)}` : shown.join("");
}
