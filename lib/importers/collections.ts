/** The map's value for the key, made on first use. */
export function entryOf<Key, Value>(map: Map<Key, Value>, key: Key, make: () => Value): Value {
  let value = map.get(key);
  if (value === undefined) {
    value = make();
    map.set(key, value);
  }
  return value;
}

export function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) entryOf(groups, keyOf(item), () => []).push(item);
  return groups;
}

/** One item for each key. The last wins. */
export function uniqueBy<Item>(items: Iterable<Item>, keyOf: (item: Item) => string): Item[] {
  const unique = new Map<string, Item>();
  for (const item of items) unique.set(keyOf(item), item);
  return [...unique.values()];
}

/** By code unit, so that the order is the same on every host. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : Number(a > b);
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
