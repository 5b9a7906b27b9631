import type { Dataset } from "@/lib/platform/generated/sqlite/client";
import { IGNORE_KNOWN } from "@/lib/platform/store/bulk";
import { literal, sql } from "@/lib/platform/store/statement";
import type { Transaction } from "@/lib/platform/store/transaction";
import { maskByContract } from "@/lib/services/quarantine/masks";
import { findCurrent, findEntries, isNewer } from "./find";
import { storedScope } from "./scope";

const COPIED = { Contract: 'version, name, "table", text, parsed', ContractEntry: 'at, version, "sentBy"' };

/** For a merge, before the checks move: the two histories become one, and its newest entry is the contract. */
export async function moveContracts(tx: Transaction, source: Dataset, target: Dataset): Promise<void> {
  const brought = await findCurrent(tx, source.id);
  if (!brought) return;
  const [own] = await findEntries(tx, target.id, 1);
  for (const [table, columns] of Object.entries(COPIED)) {
    await tx.execute(sql`
      INSERT INTO ${literal(`"${table}" ("datasetId", ${columns})`)} SELECT CAST(${target.id} AS integer), ${literal(columns)}
      FROM ${literal(`"${table}"`)} WHERE "datasetId" = ${source.id} ${IGNORE_KNOWN}`);
  }
  const [from, into] = [storedScope(source), storedScope(target)];
  await tx.execute(sql`
    INSERT INTO "Cutoff" (scope, at) SELECT CAST(${into} AS text), at FROM "Cutoff" WHERE scope = ${from} ${IGNORE_KNOWN}`);
  // Of two checks with one name the target's stays, so it takes the later declaration.
  await tx.execute(sql`
    UPDATE "Check" SET scope = ${into}, "declaredAt" = s."declaredAt" FROM "Check" s
    WHERE "Check"."datasetId" = ${target.id} AND s."datasetId" = ${source.id} AND s.scope = ${from}
      AND s.name = "Check".name AND s."declaredAt" > coalesce("Check"."declaredAt", -1)`);
  await tx.prisma.check.updateMany({ where: { datasetId: source.id, scope: from }, data: { scope: into } });
  await tx.prisma.claim.updateMany({ where: { datasetId: source.id, scope: from }, data: { scope: into } });
  await maskByContract(tx, target.id, brought.contract, { isCurrent: isNewer(brought, own), bySteward: false });
}
