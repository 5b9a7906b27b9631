import { isConsumerKey } from "@/lib/model/names";
import { db } from "@/lib/platform/store/current";
import { idList } from "@/lib/platform/store/dialect";
import { sql } from "@/lib/platform/store/statement";
import type { Catalog, Entry } from "@/lib/services/datasets/catalog";
import { followCatalog } from "@/lib/services/datasets/follow";

/** What URLs and the API call a node: a dataset's name, or a consumer's key, since its name is only a label. */
export type KeyOf = (entry: Entry) => string;

export async function readKeys(catalog: Catalog): Promise<KeyOf> {
  const keys = await followCatalog(catalog, {
    key: "consumer keys",
    begin: () => new Map<number, string>(),
    async update(known, { come }) {
      const ids = come.filter(({ type }) => type !== "dataset").map(({ id }) => id);
      if (ids.length === 0) return known;
      const aliases = await db().query<{ datasetId: number; name: string }>(sql`
        SELECT "datasetId", name FROM "Alias" WHERE "datasetId" IN ${idList(ids)}`);
      for (const { datasetId, name } of aliases) if (isConsumerKey(name)) known.set(datasetId, name);
      return known;
    },
  });
  return ({ id, name }) => keys.get(id) ?? name;
}
