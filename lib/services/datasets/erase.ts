import { groupBy } from "@/lib/model/collections";
import { idList, textList } from "@/lib/platform/store/dialect";
import { literal, sql } from "@/lib/platform/store/statement";
import { storedScope } from "@/lib/services/contracts/scope";
import type { Changes } from "@/lib/services/health/changes";
import { readDays, writeDays } from "@/lib/services/health/rollups";
import { removeEmptyUpdates } from "@/lib/services/ingest/updates";
import { allBelongings } from "./all-belongings";

const OWNED_TABLES = ["Run", "Check", "Alias", "Claim", "Contract", "ContractEntry", "ContractFile"];

/** Deletes datasets with all that belongs to them, and takes them out of the rollups. */
export async function eraseDatasets(changes: Changes, datasetIds: number[]): Promise<void> {
  if (datasetIds.length === 0) return;
  const { tx } = changes;
  const ids = idList(datasetIds);
  for (const { erase } of allBelongings()) await erase?.(changes, datasetIds);
  const datasets = await tx.query<{ id: number; environment: string; filedUnder: string }>(sql`
    SELECT id, environment, "filedUnder" FROM "Dataset" WHERE id IN ${ids}`);
  const days = await readDays(
    tx,
    datasetIds.map((datasetId) => ({ datasetId, day: 0 })),
  );
  const daysOf = groupBy(days, ({ datasetId }) => datasetId);
  await writeDays(
    tx,
    datasets.map(({ id, environment, filedUnder: owner }) => ({
      datasetId: id,
      environment,
      before: { owner, days: daysOf.get(id) ?? [] },
      after: { owner, days: [] },
    })),
  );
  const updates = await tx.query<{ updateId: number | null }>(
    sql`SELECT DISTINCT "updateId" FROM "Run" WHERE "datasetId" IN ${ids}`,
  );
  await tx.execute(sql`DELETE FROM "Result" WHERE "runId" IN (SELECT id FROM "Run" WHERE "datasetId" IN ${ids})`);
  for (const table of [...OWNED_TABLES, ...allBelongings().flatMap(({ tables }) => tables)])
    await tx.execute(sql`DELETE FROM ${literal(`"${table}"`)} WHERE "datasetId" IN ${ids}`);
  for (const table of ["Edge", "ColumnEdge"]) {
    await tx.execute(sql`DELETE FROM ${literal(`"${table}"`)} WHERE "fromId" IN ${ids} OR "toId" IN ${ids}`);
  }
  await tx.execute(sql`DELETE FROM "Cutoff" WHERE scope IN ${textList(datasets.map(storedScope))}`);
  await tx.execute(sql`DELETE FROM "Dataset" WHERE id IN ${ids}`);
  await removeEmptyUpdates(tx, updates);
  for (const id of datasetIds) {
    changes.marks.delete(id);
    changes.checks.delete(id);
  }
  tx.bump("removals");
}
