// What is worked out from every dataset, kept up to date at the cost of only those that changed.
import { type Compare, resorted, type Turnover, turnoverOf } from "@/lib/model/sorted";
import { remember } from "@/lib/services/revision";
import type { Catalog, Entry } from "./catalog";

interface Follower<Value> {
  key: string;
  /** What else the value depends on. When it differs, the value is begun again. */
  basis?: string | number;
  /** `outdated` is the value of another basis. */
  begin(outdated: Value | undefined): Value;
  /** A dataset that has changed is both gone, as it was, and come. */
  update(value: Value, turnover: Turnover<Entry>): Value | Promise<Value>;
}

export async function followCatalog<Value>(
  { environment, revision, entries }: Catalog,
  { key, basis, begin, update }: Follower<Value>,
): Promise<Value> {
  type Kept = { basis: typeof basis; entries: readonly Entry[]; value: Value };
  const kept = await remember<Kept>(`${key} ${environment}`, `${revision.data} ${basis}`, async (previous) => {
    const from = previous && previous.basis === basis ? previous : { entries: [], value: begin(previous?.value) };
    return { basis, entries, value: await update(from.value, turnoverOf(from.entries, entries)) };
  });
  return kept.value;
}

interface Listing extends Pick<Follower<unknown>, "key" | "basis"> {
  includes(entry: Entry): boolean;
  compare: Compare<Entry>;
}

/** Both functions must depend on the entries and `basis` alone. */
export function sortedEntries(catalog: Catalog, { includes, compare, ...named }: Listing): Promise<readonly Entry[]> {
  const inOrder: Compare<Entry> = (a, b) => compare(a, b) || a.id - b.id;
  let outdated: readonly Entry[] | undefined;
  return followCatalog<readonly Entry[]>(catalog, {
    ...named,
    begin(before) {
      outdated = before;
      return [];
    },
    update(sorted, { gone, come }) {
      if (!outdated) return resorted(sorted, { gone: gone.filter(includes), come: come.filter(includes) }, inOrder);
      // A new edge moves few datasets, and a list that is nearly in order is sorted in about one pass.
      const unplaced = new Set(come.filter(includes));
      return [...outdated.filter((entry) => unplaced.delete(entry)), ...unplaced].sort(inOrder);
    },
  });
}
