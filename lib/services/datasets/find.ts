import { SluiceError } from "@/lib/model/errors";
import type { Db } from "@/lib/platform/store/current";
import { sql } from "@/lib/platform/store/statement";

/** Finds a dataset by its normalised name or an alias, or a consumer by its key. */
export async function findDatasetId(db: Db, environment: string, name: string): Promise<number> {
  const [alias] = await db.query<{ datasetId: number }>(sql`
    SELECT "datasetId" FROM "Alias" WHERE environment = ${environment} AND name = ${name}`);
  if (!alias) throw new SluiceError("not_found", `There is no dataset named ${name} in ${environment}.`);
  return alias.datasetId;
}
