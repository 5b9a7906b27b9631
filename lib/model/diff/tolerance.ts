// How far two values may be apart and still count as equal.
import { SluiceError } from "@/lib/model/errors";

/** Each amount is plain digits, so that it stays exact in SQL. */
export interface Tolerance {
  absolute?: string;
  percent?: string;
  seconds?: string;
}

export interface Tolerances {
  all: Tolerance;
  /** A column's own replaces the one for all. */
  columns: Map<string, Tolerance>;
}

const AMOUNT = /^(\d+\.?\d*|\.\d+)(e[+-]?\d\d?)?\s*(%|ms|s|m|h|d)?$/i;
const SECONDS: Record<string, number> = { ms: 0.001, s: 1, m: 60, h: 3600, d: 86_400 };
const LARGEST = 1e15;
const SMALLEST = 1e-18;

function plainDigits(amount: number): string {
  return amount.toLocaleString("en-US", { useGrouping: false, maximumSignificantDigits: 15 });
}

function parseAmount(text: string, whole: string): Tolerance {
  const refuse = (why: string): never => {
    throw new SluiceError("invalid", `--tolerance ${whole}: ${why}.`);
  };
  const [, digits, exponent = "", unit] =
    AMOUNT.exec(text.trim()) ?? refuse("write an amount like 0.01, 0.5% or 1ms, or name a column, like amount=0.01");
  const amount = Number(digits + exponent);
  if (amount > LARGEST || (amount > 0 && amount < SMALLEST)) refuse("it must be 0, or from 1e-18 to 1e15");
  if (!unit) return { absolute: plainDigits(amount) };
  if (unit === "%") return amount < 100 ? { percent: plainDigits(amount) } : refuse("it must be under 100%");
  const seconds = plainDigits(amount * (SECONDS[unit.toLowerCase()] ?? 1));
  return /^\d{1,8}(\.\d{1,3})?$/.test(seconds)
    ? { seconds }
    : refuse("a time must be whole milliseconds, under 3 years");
}

/** Each is `0.01`, `0.5%` or `1ms`, for all columns or after `column=`. */
export function parseTolerances(texts: string[]): Tolerances {
  const tolerances: Tolerances = { all: {}, columns: new Map() };
  for (const text of texts) {
    const split = text.lastIndexOf("=");
    const amount = parseAmount(text.slice(split + 1), text);
    const column = text.slice(0, Math.max(0, split)).trim();
    if (split < 0) Object.assign(tolerances.all, amount);
    else tolerances.columns.set(column, { ...tolerances.columns.get(column), ...amount });
  }
  return tolerances;
}

export function describeTolerance({ absolute, percent, seconds }: Tolerance): string {
  return [absolute && `±${absolute}`, percent && `±${percent}%`, seconds && `±${seconds} s`]
    .filter(Boolean)
    .join(" or ");
}
