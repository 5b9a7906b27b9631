import { chunksOf, newestBy } from "@/lib/model/collections";
import type { Lookup } from "@/lib/model/report";
import { insertRows, onConflict } from "@/lib/platform/store/bulk";
import { db } from "@/lib/platform/store/current";
import { textList } from "@/lib/platform/store/dialect";
import { sql } from "@/lib/platform/store/statement";
import type { Intake } from "./intake";

export async function storeLookups({ tx, environment }: Intake, lookups: Lookup[]): Promise<void> {
  const rows = newestBy(lookups, ({ key }) => key).map(({ key, at, value }) => ({
    environment,
    key,
    at,
    value: JSON.stringify(value),
  }));
  const newer = sql`${onConflict("Lookup", ["environment", "key"], ["at", "value"])} WHERE excluded.at > "Lookup".at`;
  await insertRows(tx, "Lookup", { environment: "text", key: "text", at: "float", value: "text" }, rows, newer);
}

export async function readLookups(environment: string, keys: string[]): Promise<Map<string, unknown>> {
  const found = new Map<string, unknown>();
  for (const chunk of chunksOf(keys, 5000)) {
    const rows = await db().query<{ key: string; value: string }>(sql`
      SELECT key, value FROM "Lookup" WHERE environment = ${environment} AND key IN ${textList(chunk)}`);
    for (const { key, value } of rows) found.set(key, JSON.parse(value));
  }
  return found;
}
