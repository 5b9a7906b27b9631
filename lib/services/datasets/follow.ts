// What is worked out from every dataset, kept up to date at the cost of only those that changed.
import { type Compare, resorted, type Turnover, turnoverOf } from "@/lib/model/sorted";
import { remember } from "@/lib/services/revision";
import type { Catalog, Entry } from "./catalog";

interface Follower<Value> {
  key: string;
  /** What else the value depends on. When it differs, the value is begun again. */
  basis?: string | number;
  begin(): Value;
  /** A dataset that has changed is both gone, as it was, and come. */
  update(value: Value, turnover: Turnover<Entry>): Value | Promise<Value>;
}

export async function followCatalog<Value>(
  { environment, revision, entries }: Catalog,
  { key, basis, begin, update }: Follower<Value>,
): Promise<Value> {
  type Kept = { basis: typeof basis; entries: readonly Entry[]; value: Value };
  const kept = await remember<Kept>(`${key} ${environment}`, `${revision.data} ${basis}`, async (previous) => {
    const from = previous && previous.basis === basis ? previous : { entries: [], value: begin() };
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
  return followCatalog<readonly Entry[]>(catalog, {
    ...named,
    begin: () => [],
    update: (sorted, { gone, come }) =>
      resorted(
        sorted,
        { gone: gone.filter(includes), come: come.filter(includes) },
        (a, b) => compare(a, b) || a.id - b.id,
      ),
  });
}
