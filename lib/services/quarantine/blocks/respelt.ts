// Declaring a column's type respells its values: 1,5 becomes 1.50. Such a row is known by something else.
import { fingerprintOf } from "@/lib/engine/release/fingerprint";
import { columnKey } from "@/lib/model/contract/faults";
import type { Contract } from "@/lib/model/contract/schema";
import { isTable } from "@/lib/model/contract/source";
import type { Row } from "@/lib/model/quarantine/block";
import { db } from "@/lib/platform/store/current";
import { sql } from "@/lib/platform/store/statement";
import { findParsed } from "@/lib/services/contracts/find";

export type Identify = (row: Row) => string;

const byOrigin: Identify = ({ id, original }) => original.origin ?? String(id);

/** Without the keys that only say how values are spelt. */
function layoutOf({ source }: Contract): object {
  return { ...source, decimal: undefined, dateFormat: undefined, nulls: undefined };
}

/** A table's rows have no place, so they go by their key and the columns whose type is as it was. */
function byUnchangedColumns(before: Contract, after: Contract): Identify | undefined {
  const names = Object.keys({ ...before.columns, ...after.columns });
  const retyped = new Set(
    names.filter((name) => before.columns[name]?.type !== after.columns[name]?.type).map(columnKey),
  );
  for (const name of after.key ?? []) retyped.delete(columnKey(name));
  if (!after.key || retyped.size === 0) return undefined;
  return ({ original }) => {
    const kept = Object.entries(original.values).map(([name, value]) => [columnKey(name), value] as const);
    return fingerprintOf(Object.fromEntries(kept.filter(([name]) => !retyped.has(name))));
  };
}

/** By their ids, how to know the rows of those loads of a run's delivery that had another contract. */
export async function findRespellings(runId: number): Promise<Map<number, Identify>> {
  const loads = await db().query<{
    id: number;
    datasetId: number;
    before: string;
    after: string;
    sameData: string | null;
  }>(sql`
    SELECT o.id, o."datasetId", o.contract AS "before", r.contract AS "after",
      CASE WHEN o."dataVersion" = r."dataVersion" THEN o."dataVersion" END AS "sameData"
    FROM "Run" r CROSS JOIN "Run" o
    WHERE r.id = ${runId} AND o."datasetId" = r."datasetId" AND o.delivery = r.delivery AND o.contract <> r.contract
      AND EXISTS (SELECT 1 FROM "QuarantineBlock" d WHERE d."runId" = o.id AND d.worked > 0)`);
  const respellings = new Map<number, Identify>();
  for (const { id, datasetId, sameData, ...versions } of loads) {
    const parsed = await findParsed(db(), datasetId, [versions.before, versions.after]);
    const [before, after] = [parsed.get(versions.before)?.contract, parsed.get(versions.after)?.contract];
    if (!before || !after) continue;
    // Read in another way, the same file has other records.
    const isSameFile = sameData !== null && JSON.stringify(layoutOf(before)) === JSON.stringify(layoutOf(after));
    const identify = isTable(after.source) ? byUnchangedColumns(before, after) : isSameFile ? byOrigin : undefined;
    if (identify) respellings.set(id, (row) => `${id} ${identify(row)}`);
  }
  return respellings;
}
