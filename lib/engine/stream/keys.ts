// The keys of a topic's messages, and which of them stand for the columns that its contracts name.
import { OWN } from "@/lib/engine/duckdb/read/table";
import { compareText, entryOf } from "@/lib/model/collections";
import { columnKey } from "@/lib/model/contract/faults";
import { ANY_OBJECT, objectWith } from "./shape";

/** Some topics use ids as keys. Beyond these bounds a key is still checked, but is not learned. */
const MOST = { keys: 400, spellings: 16 };

function matches(pattern: RegExp, text: string, start: number, end: number): boolean {
  pattern.lastIndex = start;
  return pattern.test(text) && pattern.lastIndex === end;
}

export class Keys {
  /** Those of the present window. */
  readonly present = new Set<string>();
  mayHaveLongDecimals = false;
  /** Each wanted column's keys, by `columnKey`. They are never forgotten, so a column outlasts a window without it. */
  private readonly spellings = new Map<string, Set<string>>();
  private usual = objectWith([], []);
  private compiled = { keys: 0, mayHaveLongDecimals: false, times: 0, misses: 0 };

  /** `wanted` tells, by `columnKey`, whether every digit of a column's numbers matters. */
  constructor(private readonly wanted: ReadonlyMap<string, boolean>) {}

  beginWindow(): void {
    this.present.clear();
    this.mayHaveLongDecimals = false;
    this.compile();
    this.compiled.times = 0;
  }

  private compile(): void {
    const { present, mayHaveLongDecimals } = this;
    const isExact = (key: string): boolean => !mayHaveLongDecimals && this.wanted.get(columnKey(key)) === true;
    // In order, so that the engine finds the last window's expression in its cache.
    const keys = [...present].sort(compareText);
    this.usual = objectWith(
      keys.filter(isExact),
      keys.filter((key) => !isExact(key)),
    );
    this.compiled = { keys: present.size, mayHaveLongDecimals, times: this.compiled.times + 1, misses: 0 };
  }

  meet(keys: string[], mayHaveLongDecimals: boolean): void {
    this.mayHaveLongDecimals ||= mayHaveLongDecimals;
    for (const key of keys) {
      if (this.present.has(key)) continue;
      if (this.present.size < MOST.keys) this.present.add(key);
      if (!this.wanted.has(columnKey(key))) continue;
      const known = entryOf(this.spellings, columnKey(key), () => new Set<string>());
      if (known.size < MOST.spellings) known.add(key);
    }
  }

  /** Whether the line between these positions of some Latin-1 text is surely an object. Its keys are then noted. */
  screen(text: string, start: number, end: number): boolean {
    if (matches(this.usual, text, start, end)) return true;
    if (!matches(ANY_OBJECT, text, start, end)) return false;
    const line = Buffer.from(text.slice(start, end), "latin1").toString();
    const { present, compiled } = this;
    const members = Object.entries(JSON.parse(line));
    const hasExactNumber = members.some(([key, value]) => typeof value === "number" && this.wanted.get(columnKey(key)));
    this.meet(
      members.map(([key]) => key),
      hasExactNumber && /(?=\d+\.\d)[\d.]{17}/.test(line),
    );
    const isOutdated = present.size > compiled.keys || this.mayHaveLongDecimals !== compiled.mayHaveLongDecimals;
    // Compiling costs as much as parsing thousands of messages, so it waits for the keys to settle.
    if (isOutdated && ++compiled.misses >= 64 * 4 ** compiled.times) this.compile();
    return true;
  }

  /** The keys that hold a column, with its own name first. */
  spellingsOf(column: string): string[] {
    const keys = [...(this.spellings.get(columnKey(column)) ?? [])].filter((key) => !key.toLowerCase().startsWith(OWN));
    return keys.sort((a, b) => Number(b === column) - Number(a === column) || compareText(a, b));
  }
}
