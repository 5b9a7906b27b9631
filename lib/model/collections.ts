/** The value under a key, which is made and stored if there is none. */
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
  for (const item of items) entryOf(groups, keyOf(item), (): Item[] => []).push(item);
  return groups;
}

/** For a key that the caller has made sure of. */
export function known<Key, Value>(map: { get(key: Key): Value | undefined }, key: Key): Value {
  const value = map.get(key);
  if (value === undefined) throw new Error("A key that must be there is missing");
  return value;
}

export function chunksOf<Item>(items: readonly Item[], size: number): Item[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, index) =>
    items.slice(index * size, (index + 1) * size),
  );
}

/** By code unit, so that it is the same on every host. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : Number(a > b);
}

let collator: Intl.Collator | undefined;

/** Numbers in the text go by their value: part 2 comes before part 10. */
export function compareNaturally(a: string, b: string): number {
  // On first use, since making one slows every command's start.
  collator ??= new Intl.Collator("en", { numeric: true });
  return collator.compare(a, b);
}

/** One item for each key: the one with the greatest `at`, or the last of those. */
export function newestBy<Item extends { at: number }>(
  items: Iterable<Item>,
  keyOf: (item: Item) => string | number,
): Item[] {
  const newest = new Map<string | number, Item>();
  for (const item of items) {
    const key = keyOf(item);
    if (item.at >= (newest.get(key)?.at ?? -Infinity)) newest.set(key, item);
  }
  return [...newest.values()];
}

/** Empties a list as it is read, so that a large one and what is made from it are never both held whole. */
export function* drain<Item>(items: Item[]): Generator<Item> {
  items.reverse();
  while (items.length > 0) yield items.pop() as Item;
}

export function sumBy<Item>(items: readonly Item[], amountOf: (item: Item) => number): number {
  return items.reduce((sum, item) => sum + amountOf(item), 0);
}

export function sumOf(amounts: readonly number[]): number {
  return sumBy(amounts, (amount) => amount);
}
