import type { ParsedContract } from "@/lib/model/contract/parse";
import type { Db } from "@/lib/platform/store/current";
import { textList } from "@/lib/platform/store/dialect";
import { NOTHING, sql } from "@/lib/platform/store/statement";

/** A time from which a version was the dataset's contract. */
export interface Entry {
  at: number;
  version: string;
  sentBy: string;
}

/** A tie goes by the version, so that the order of arrival cannot matter. */
export function isNewer(a: Entry, b: Entry | undefined): boolean {
  return !b || a.at > b.at || (a.at === b.at && a.version > b.version);
}

/** Newest first. */
export function findEntries(db: Db, datasetId: number, limit?: number): Promise<Entry[]> {
  return db.query<Entry>(sql`
    SELECT at, version, "sentBy" FROM "ContractEntry" WHERE "datasetId" = ${datasetId}
    ORDER BY at DESC, version DESC ${limit === undefined ? NOTHING : sql`LIMIT ${limit}`}`);
}

export async function findParsed(db: Db, datasetId: number, versions: string[]): Promise<Map<string, ParsedContract>> {
  const stored = await db.query<{ version: string; parsed: string }>(sql`
    SELECT version, parsed FROM "Contract" WHERE "datasetId" = ${datasetId} AND version IN ${textList(versions)}`);
  return new Map(stored.map(({ version, parsed }) => [version, JSON.parse(parsed)]));
}

export async function findCurrent(db: Db, datasetId: number): Promise<(Entry & ParsedContract) | undefined> {
  const [entry] = await findEntries(db, datasetId, 1);
  const parsed = entry && (await findParsed(db, datasetId, [entry.version])).get(entry.version);
  return parsed && { ...entry, ...parsed };
}
