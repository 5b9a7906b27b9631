import { idList } from "@/lib/platform/store/dialect";
import { literal, sql } from "@/lib/platform/store/statement";
import type { Transaction } from "@/lib/platform/store/transaction";
import type { Belongings } from "@/lib/services/datasets/belongings";

const TABLES = ["FaultNote", "Trouble", "Incident", "Silence"];

/** Deletes the incidents that these datasets caused. */
export async function eraseIncidents(tx: Transaction, datasetIds: number[]): Promise<void> {
  const caused = sql`FROM "Incident" WHERE "datasetId" IN ${idList(datasetIds)}`;
  await tx.execute(sql`DELETE FROM "IncidentEvent" WHERE "incidentId" IN (SELECT id ${caused})`);
  await tx.execute(sql`DELETE FROM "Trouble" WHERE "incidentId" IN (SELECT id ${caused})`);
  await tx.execute(sql`DELETE ${caused}`);
}

export const INCIDENT_BELONGINGS: Belongings = {
  tables: TABLES,
  erase: ({ tx }, datasetIds) => eraseIncidents(tx, datasetIds),
  async move({ tx }, from, into): Promise<void> {
    for (const table of TABLES)
      await tx.execute(sql`UPDATE ${literal(`"${table}"`)} SET "datasetId" = ${into} WHERE "datasetId" = ${from}`);
    // It counts as having had faults, so that a merge which leaves it healthy is noted as a recovery.
    await tx.execute(sql`UPDATE "Dataset" SET faults = coalesce(faults, '[]') WHERE id = ${into}`);
  },
};
