// Tells a quarantine table's rows apart, so that each is taken once.
import { hash } from "node:crypto";
import { compareText } from "@/lib/model/collections";
import { columnKey } from "@/lib/model/contract/faults";
import type { RowValues } from "@/lib/model/masking";
import { parseTime } from "@/lib/model/time";

const REMEMBERED = 50_000;

/** CSV, JSON and a warehouse spell one value differently. */
function plain(value: string): string {
  const first = value.charCodeAt(0);
  if (first > 57) return /^(true|false)$/i.test(value) ? value.toLowerCase() : value;
  if (value[4] === "-" && value.length > 15) return String(parseTime(value, "utc") ?? value);
  return value.endsWith("0") && /^-?\d+\.\d+$/.test(value) ? value.replace(/\.?0+$/, "") : value;
}

function keyOf(text: string): string {
  return hash("sha1", text, "base64url").slice(0, 16);
}

/**
 * A row is known if one came before with the same values, or with its id and either its time or its other values. So
 * a row that is edited or written afresh is not queued again, while an id that is used again hides no row.
 */
export class Identifier {
  private readonly twins = new Map<string, number>();
  private order: [name: string, key: string][] = [];
  private names = new Set<string>();
  private group = "";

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
      this.order.push([name, columnKey(name)]);
      this.order.sort((a, b) => compareText(a[1], b[1]));
    }
  }

  /** `run` is the one that the row names. `id` and `time` name columns. */
  keysOf(values: RowValues, run: string, id: string | undefined, time: string | undefined): string[] {
    this.learn(values);
    let [whole, timeless] = [run, ""];
    for (const [name, key] of this.order) {
      const value = values[name];
      if (!value || typeof value !== "string") continue;
      const cell = `\0${key}\0${plain(value)}`;
      whole += cell;
      if (name !== time) timeless += cell;
    }
    const [idText, timeText] = [id, time].map((name) => plain((name === undefined ? "" : values[name]) ?? ""));
    const identity = idText ? `\x01${idText}\0${timeText}\0${run}` : undefined;
    if (this.isSorted && this.twins.size > REMEMBERED && this.group !== (identity ?? whole)) this.twins.clear();
    this.group = identity ?? whole;
    const byValues = this.numbered(whole);
    if (identity === undefined) return [byValues];
    const keys = [byValues, this.numbered(identity)];
    return time === undefined || run ? keys : [...keys, keyOf(`\x02${timeless}${byValues.slice(16)}`)];
  }
}
