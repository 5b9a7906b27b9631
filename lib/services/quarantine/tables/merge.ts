import { joinPeriods, periodsIn } from "@/lib/model/quarantine/periods-read";
import { IGNORE_KNOWN } from "@/lib/platform/store/bulk";
import { literal, sql } from "@/lib/platform/store/statement";
import type { Transaction } from "@/lib/platform/store/transaction";

export const JOIN_JOB = "join quarantine tables";
export const JOIN_TABLES = ["QuarantineTable", "QuarantineKey", "QuarantineSpan", "JoinedLoad"];

/** Either one's rows may belong to the other's loads, so all of them are joined again. */
export async function mergeTables(tx: Transaction, from: number, into: number): Promise<void> {
  const both = await tx.prisma.quarantineTable.findMany({ where: { datasetId: { in: [from, into] } } });
  if (both.length === 0) return;
  const periods = JSON.stringify(joinPeriods(both.flatMap((table) => periodsIn(table.periods))));
  const merged = { periods, basis: null, dueFrom: 0, memory: null };
  await tx.prisma.quarantineTable.upsert({
    where: { datasetId: into },
    create: { datasetId: into, ...merged },
    update: merged,
  });
  await tx.execute(sql`
    INSERT INTO "QuarantineKey" ("datasetId", key, revision)
    SELECT CAST(${into} AS integer), key, revision FROM "QuarantineKey" WHERE "datasetId" = ${from} ${IGNORE_KNOWN}`);
  for (const table of ["QuarantineSpan", "JoinedLoad"])
    await tx.execute(sql`UPDATE ${literal(`"${table}"`)} SET "datasetId" = ${into} WHERE "datasetId" = ${from}`);
}
