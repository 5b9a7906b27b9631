// Keeping a long list in order while a few of its items change.

export type Compare<Item> = (a: Item, b: Item) => number;

export interface Turnover<Item> {
  gone: Item[];
  come: Item[];
}

/** Above this share of changes, sorting afresh compares less. */
const FEW = 1 / 8;

/** Compares by identity, place by place, so it is quick only for lists whose items keep their places. */
export function turnoverOf<Item>(before: readonly Item[], after: readonly Item[]): Turnover<Item> {
  const turnover: Turnover<Item> = { gone: [], come: [] };
  for (let place = 0; place < Math.max(before.length, after.length); place++) {
    if (before[place] === after[place]) continue;
    if (place < before.length) turnover.gone.push(before[place] as Item);
    if (place < after.length) turnover.come.push(after[place] as Item);
  }
  return turnover;
}

function placeOf<Item>(sorted: readonly Item[], item: Item, compare: Compare<Item>): number {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (compare(sorted[middle] as Item, item) < 0) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** A sorted list after a turnover. All that is `gone` must be in it, and `compare` must leave no ties. */
export function resorted<Item>(
  sorted: readonly Item[],
  { gone, come }: Turnover<Item>,
  compare: Compare<Item>,
): readonly Item[] {
  if (gone.length + come.length === 0) return sorted;
  if (gone.length + come.length > FEW * sorted.length) {
    const leaving = new Set(gone);
    return [...sorted.filter((item) => !leaving.has(item)), ...come].sort(compare);
  }
  const edits = [
    ...come.toSorted(compare).map((item) => ({ place: placeOf(sorted, item, compare), put: [item], skip: 0 })),
    ...gone.map((item) => ({ place: placeOf(sorted, item, compare), put: [], skip: 1 })),
  ].sort((a, b) => a.place - b.place);
  const result = new Array<Item>(sorted.length + come.length - gone.length);
  let [read, written] = [0, 0];
  for (const { place, put, skip } of [...edits, { place: sorted.length, put: [], skip: 0 }]) {
    while (read < place) result[written++] = sorted[read++] as Item;
    for (const item of put) result[written++] = item;
    read += skip;
  }
  return result;
}
