import { columnKey } from "@/lib/model/contract/faults";

/** From the strictest way to match a column's name to the loosest, in which "Order ID" is order_id. */
export const SPELLINGS: ((name: string) => string)[] = [(name) => name, (name) => name.toLowerCase(), columnKey];

/** The one of `names` that `wanted` means. A loose spelling that fits several means none. */
export function findName(wanted: string, names: string[]): string | undefined {
  for (const spell of SPELLINGS) {
    const spelt = spell(wanted);
    const found = names.filter((name) => spell(name) === spelt);
    if (found.length > 0) return found.length === 1 ? found[0] : undefined;
  }
  return undefined;
}
