// Tells a quarantine table's rows apart, so that each is taken once.
import { hash } from "node:crypto";
import { compareText } from "@/lib/model/collections";
import { columnKey } from "@/lib/model/contract/faults";
import type { RowValues } from "@/lib/model/masking";
import { HOUR, parseTime } from "@/lib/model/time";

const REMEMBERED = 50_000;
/** Spark writes a double of ten million or more so. */
const EXPONENT = /^-?\d(?:\.\d{1,17}e[+-]?|e[+-])\d\d?$/i;

/** Neighbouring rows mostly have the same times. */
export function rememberingLast<Result>(work: (text: string) => Result): (text: string) => Result {
  let last: [string, Result] | undefined;
  return (text) => {
    if (last?.[0] !== text) last = [text, work(text)];
    return last[1];
  };
}

function keyOf(text: string): string {
  return hash("sha1", text, "base64url").slice(0, 16);
}

function shelver(): (text: string) => string {
  return rememberingLast((text) => keyOf(text).slice(0, 4));
}

/** CSV, JSON and a warehouse spell one value differently. A time becomes a number. */
function plain(value: string): string | number {
  if (value.charCodeAt(0) > 57) return value.length < 6 && /^(true|false)$/i.test(value) ? value.toLowerCase() : value;
  if (value[4] === "-" && value.length > 15) return parseTime(value, "utc") ?? value;
  if (EXPONENT.test(value)) return String(Number(value));
  return value.endsWith("0") && /^-?\d+\.\d+$/.test(value) ? value.replace(/(?<!0)\.?0+$|\.0+$/, "") : value;
}

interface Column {
  name: string;
  label: string;
  plain: typeof plain;
}

/**
 * A row is known if one came before with the same values, or with its id and either its time or its other values. So
 * a row that is edited or written afresh is not queued again, while an id that is used again hides no row.
 */
export class Identifier {
  private readonly twins = new Map<string, number>();
  private readonly columns: Column[] = [];
  private readonly names = new Set<string>();
  private group = "";
  /** Rows that come together get keys that start alike. Scattered keys would each rewrite a page of the store. */
  private readonly shelves = { hour: shelver(), id: shelver() };

  /** With `isSorted`, twins come together, and little need be remembered. */
  constructor(private readonly isSorted: boolean) {}

  private numbered(text: string): string {
    const key = keyOf(text);
    const earlier = this.twins.get(key) ?? 0;
    this.twins.set(key, earlier + 1);
    return earlier === 0 ? key : `${key}${earlier}`;
  }

  private learn(values: RowValues): void {
    for (const name in values) {
      if (this.names.has(name)) continue;
      this.names.add(name);
      this.columns.push({ name, label: `\0${columnKey(name)}\0`, plain: rememberingLast(plain) });
      this.columns.sort((a, b) => compareText(a.label, b.label));
    }
  }

  /** `run` is the one that the row names, with its time. `id` and `time` name columns. */
  keysOf(values: RowValues, run: string, id: string | undefined, time: string | undefined): string[] {
    this.learn(values);
    let [whole, timeless, idText, timeText, newest] = [run, "", "", "", 0];
    for (const { name, label, plain } of this.columns) {
      const text = values[name];
      if (!text || typeof text !== "string") continue;
      const value = plain(text);
      whole += label + value;
      if (typeof value === "number") newest = Math.max(newest, value);
      if (name === id) idText = `${value}`;
      if (name === time) timeText = `${value}`;
      else timeless += label + value;
    }
    const identity = idText && `\x01${idText}\0${timeText}\0${run}`;
    if (this.isSorted && this.twins.size > REMEMBERED && this.group !== (identity || whole)) this.twins.clear();
    this.group = identity || whole;
    const byValues = this.numbered(whole);
    const keys = [this.shelves.hour(run || `${Math.floor(newest / HOUR)}`) + byValues];
    if (!identity) return keys;
    const shelf = this.shelves.id(idText.slice(0, -3));
    keys.push(shelf + this.numbered(identity));
    if (time !== undefined && !run) keys.push(shelf + keyOf(`\x02${timeless}${byValues.slice(16)}`));
    return keys;
  }
}
