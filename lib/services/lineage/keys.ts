import { isConsumerKey } from "@/lib/model/names";
import { db } from "@/lib/platform/store/current";
import { sql } from "@/lib/platform/store/statement";
import type { Catalog, Entry } from "@/lib/services/datasets/catalog";
import { remember } from "@/lib/services/revision";

/** What URLs and the API call a node: a dataset's name, or a consumer's key, since its name is only a label. */
export type KeyOf = (entry: Entry) => string;

export function readKeys({ environment, revision }: Catalog): Promise<KeyOf> {
  return remember<KeyOf>(`consumer keys ${environment}`, revision.layout, async () => {
    const aliases = await db().query<{ datasetId: number; name: string }>(sql`
      SELECT a."datasetId", a.name FROM "Dataset" d CROSS JOIN "Alias" a
      WHERE d.environment = ${environment} AND d.type <> 'dataset' AND a."datasetId" = d.id`);
    const keys = new Map(
      aliases.filter(({ name }) => isConsumerKey(name)).map(({ datasetId, name }) => [datasetId, name]),
    );
    return ({ id, name }) => keys.get(id) ?? name;
  });
}
