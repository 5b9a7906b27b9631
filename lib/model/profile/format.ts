import { sumBy } from "@/lib/model/collections";
import { formatCount } from "@/lib/model/format";
import type { ColumnProfile, Kind, Tally, Values } from "./schema";

/** Shortens times and long fractions for a table's cell. Whole numbers and decimals keep every digit. */
export function formatValue({ kind, type }: Pick<ColumnProfile, "kind" | "type">, value: string | undefined): string {
  if (value === undefined) return "–";
  if (kind === "time") return value.replace(/T(\d\d:\d\d)(:00(?=Z))?(.*)Z/, " $1$3");
  if (kind === "number") return /double|float/.test(type) && /\.\d{5}/.test(value) ? shortened(Number(value)) : value;
  return quotedIfUnclear(kind, value);
}

function shortened(number: number): string {
  return String(Number(Math.abs(number) >= 1e4 && Math.abs(number) < 1e15 ? number.toFixed(2) : number.toPrecision(6)));
}

/** Without quotes, nobody would see that "EUR " differs from EUR. */
function quotedIfUnclear(kind: Kind, value: string): string {
  return kind === "text" && /^$|^\s|\s$|\p{Cc}/u.test(value) ? JSON.stringify(value) : value;
}

export function formatDistinct({ distinct, distinctIsEstimate }: ColumnProfile): string {
  return distinctIsEstimate ? `≈${formatCount(Number(distinct.toPrecision(2)))}` : formatCount(distinct);
}

export function formatSegment(name: string | null): string {
  return name === null ? "(no value)" : quotedIfUnclear("text", name);
}

/** Empty when every value is null or usable. */
export function describeOddValues({ misfits, nonFinite }: ColumnProfile): string {
  const counts = [
    misfits > 0 && `${formatCount(misfits)} ${misfits === 1 ? "does" : "do"} not fit the type`,
    nonFinite > 0 && `${formatCount(nonFinite)} non-finite`,
  ];
  return counts.filter(Boolean).join(", ");
}

/** What says most of a text column: its top values where they cover much of it, and otherwise its patterns. */
export function leadersOf({ top, patterns, basis }: Values): { isPatterns: boolean; tallies: Tally[] } {
  const repeated = sumBy(top, ({ count }) => (count > 1 ? count : 0));
  const isPatterns = patterns !== undefined && repeated < basis / 4 && basis > 3;
  return { isPatterns, tallies: isPatterns ? patterns : top };
}

export function whoSeesValues(owner: string | null): string {
  return `You see counts. Values are for ${owner === null ? "admins" : `stewards of ${owner}, and admins`}.`;
}

export function formatRange(column: ColumnProfile, { min, max }: Values): string {
  return min === max
    ? `always ${formatValue(column, min)}`
    : `${formatValue(column, min)} to ${formatValue(column, max)}`;
}

/** Empty unless the column holds numbers that vary. */
export function formatMiddle(column: ColumnProfile, { min, max, mean, percentiles, sampled }: Values): string {
  if (column.kind !== "number" || min === max) return "";
  return `median ${sampled ? "≈" : ""}${formatValue(column, percentiles?.[50])}, mean ${formatValue(column, mean)}`;
}
