// What would stop working without a connection.
import { connectionsOf } from "@/lib/model/contract/connections";
import type { ParsedContract } from "@/lib/model/contract/parse";
import { datasetLink } from "@/lib/model/links";
import { DEFAULT_ENVIRONMENT } from "@/lib/model/names";
import type { ConnectionUse } from "@/lib/model/views/connections";
import type { Db } from "@/lib/platform/store/current";
import { sql } from "@/lib/platform/store/statement";
import { findPullUses } from "@/lib/services/pulls/read";
import { findSchemaUses } from "@/lib/services/schemas/find";

export interface Use extends ConnectionUse {
  connection: string;
}

/** Each dataset's newest contract, and the one that its registered file holds. */
async function findContractUses(db: Db): Promise<Use[]> {
  const contracts = await db.query<{ name: string; environment: string; parsed: string }>(sql`
    SELECT d.name, d.environment, c.parsed FROM "Contract" c CROSS JOIN "Dataset" d
    WHERE d.id = c."datasetId" AND d.health <> 'retired' AND NOT d.sample AND c.parsed LIKE '%"connection":"%' AND c.version IN (
      (SELECT version FROM "ContractEntry" WHERE "datasetId" = d.id ORDER BY at DESC, version DESC LIMIT 1),
      (SELECT version FROM "Schedule" WHERE "datasetId" = d.id))
    ORDER BY d.name, d.environment`);
  const uses = contracts.flatMap(({ name, environment, parsed }) =>
    connectionsOf((JSON.parse(parsed) as ParsedContract).contract).map(({ connection, what }) => ({
      connection,
      by: environment === DEFAULT_ENVIRONMENT ? name : `${name} in ${environment}`,
      what,
      href: datasetLink(name, { environment }),
    })),
  );
  return [...new Map(uses.map((use) => [JSON.stringify(use), use])).values()];
}

const FINDERS: ((db: Db) => Promise<Use[]>)[] = [findContractUses, findSchemaUses, findPullUses];

/** Of every connection. */
export async function findUses(db: Db): Promise<Use[]> {
  const uses: Use[] = [];
  for (const find of FINDERS) uses.push(...(await find(db)));
  return uses;
}
