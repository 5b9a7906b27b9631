import type { Actor } from "@/lib/model/actor";
import type { FoundMark, KeptMark, MarkQuery } from "@/lib/model/marks";
import { db } from "@/lib/platform/store/current";
import { sql } from "@/lib/platform/store/statement";
import { authoriseIn } from "@/lib/services/authorise";

export async function readMark(actor: Actor, { dataset, key, environment }: MarkQuery): Promise<FoundMark> {
  const [mark = null] = await db().query<KeptMark>(sql`
    SELECT m.value, m.turn FROM "Alias" a CROSS JOIN "Mark" m
    WHERE a.environment = ${authoriseIn(actor, "ingest", environment)} AND a.name = ${dataset}
      AND m."datasetId" = a."datasetId" AND m.key = ${key}`);
  return { mark };
}
