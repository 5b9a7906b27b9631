import { compareText, entryOf, groupBy } from "@/lib/model/collections";

/** One item for each key. The last wins. */
export function uniqueBy<Item>(items: Iterable<Item>, keyOf: (item: Item) => string): Item[] {
  const unique = new Map<string, Item>();
  for (const item of items) unique.set(keyOf(item), item);
  return [...unique.values()];
}

const MOST_REMEMBERED = 20_000;

/** For a pure function of names, which a long file repeats in every record. */
export function remembering<Input extends unknown[], Result>(
  keyOf: (...input: Input) => string,
  work: (...input: Input) => Result,
): (...input: Input) => Result {
  const results = new Map<string, Result>();
  return (...input) => {
    if (results.size >= MOST_REMEMBERED) results.clear();
    return entryOf(results, keyOf(...input), () => work(...input));
  };
}

/** A count that nobody gave stays absent: no counts is not 0. */
export function addCounts(a: number | undefined, b: number | undefined): number | undefined {
  return a === undefined ? b : a + (b ?? 0);
}

/** The text that occurs most. A tie takes the first in order, so that the input's order does not matter. */
export function commonest(texts: (string | undefined)[]): string | undefined {
  const groups = groupBy(
    texts.filter((text) => text !== undefined),
    (text) => text,
  );
  return [...groups].sort(([a, ofA], [b, ofB]) => ofB.length - ofA.length || compareText(a, b))[0]?.[0];
}
