import { readCatalog } from "@/lib/services/datasets/catalog";
import { readKeys } from "@/lib/services/lineage/keys";

/** People type a dbt model's or a dashboard's own name. A gate that guessed could answer for the wrong table. */
export async function describeNearNames(environment: string, typed: string): Promise<string> {
  const catalog = await readCatalog(environment);
  const keyOf = await readKeys(catalog);
  const ending = `.${typed.replace(/^consumer:/, "")}`;
  const near = catalog.entries
    .filter((entry) => entry.health !== "retired")
    .filter((entry) => keyOf(entry).endsWith(ending) || entry.name.toLowerCase() === typed)
    .map(keyOf);
  return near.length > 0 ? ` Give a whole name, such as ${near.sort().slice(0, 3).join(" or ")}.` : "";
}
