import { SluiceError } from "@/lib/model/errors";
import type { Dataset } from "@/lib/platform/generated/sqlite/client";
import { literal, sql } from "@/lib/platform/store/statement";
import type { Transaction } from "@/lib/platform/store/transaction";
import { moveContracts } from "@/lib/services/contracts/move";
import { settlePolicy } from "@/lib/services/contracts/policy";
import { storedScope } from "@/lib/services/contracts/scope";
import { type Changes, markRewritten } from "@/lib/services/health/changes";
import { keepNewest, settleOmissions, settleScopes } from "@/lib/services/ingest/claims";
import { settleDeliveries } from "@/lib/services/ingest/deliveries";
import { recountBacklog } from "@/lib/services/quarantine/tally";
import { withholdInResults } from "@/lib/services/quarantine/withhold";
import { allBelongings } from "./all-belongings";
import { eraseDatasets } from "./erase";

async function moveChecks(tx: Transaction, from: number, into: number): Promise<void> {
  const twins = await tx.query<{ sourceId: number; targetId: number }>(sql`
    SELECT s.id AS "sourceId", t.id AS "targetId" FROM "Check" s JOIN "Check" t ON t.name = s.name
    WHERE s."datasetId" = ${from} AND t."datasetId" = ${into}`);
  for (const { sourceId, targetId } of twins) {
    await tx.execute(sql`
      UPDATE "Result" SET "checkId" = ${targetId}
      WHERE "checkId" = ${sourceId} AND "runId" IN (SELECT id FROM "Run" WHERE "datasetId" = ${from})`);
    await tx.prisma.check.delete({ where: { id: sourceId } });
  }
  await tx.prisma.check.updateMany({ where: { datasetId: from }, data: { datasetId: into } });
}

async function copyLineage(tx: Transaction, from: number, into: number): Promise<void> {
  const moved = (column: string): ReturnType<typeof sql> =>
    sql`CASE ${literal(column)} WHEN ${from} THEN ${into} ELSE ${literal(column)} END`;
  const ends = sql`${moved('"fromId"')}, ${moved('"toId"')}`;
  const touching = sql`("fromId" = ${from} OR "toId" = ${from}) AND "fromId" <> ${into} AND "toId" <> ${into}`;
  await tx.execute(sql`
    INSERT INTO "Edge" ("fromId", "toId", scope, "declaredAt", "omittedAt")
    SELECT ${ends}, scope, "declaredAt", "omittedAt" FROM "Edge" WHERE ${touching}
    ${keepNewest("Edge", ["fromId", "toId", "scope"], ["omittedAt"])}`);
  await tx.execute(sql`
    INSERT INTO "ColumnEdge" ("fromId", "toId", "fromColumn", "toColumn", indirect, "declaredAt")
    SELECT ${ends}, "fromColumn", "toColumn", indirect, "declaredAt" FROM "ColumnEdge" WHERE ${touching}
    ${keepNewest("ColumnEdge", ["fromId", "fromColumn", "toId", "toColumn"], ["indirect"])}`);
  await tx.execute(sql`
    INSERT INTO "Claim" ("datasetId", scope, "declaredAt", "omittedAt")
    SELECT CAST(${into} AS integer), scope, "declaredAt", "omittedAt" FROM "Claim" WHERE "datasetId" = ${from}
    ${keepNewest("Claim", ["datasetId", "scope"], ["omittedAt"])}`);
}

function mergedSettings(source: Dataset, target: Dataset): Partial<Dataset> {
  const owning = source.ownerAt > target.ownerAt ? source : target;
  const describing = source.descriptionAt > target.descriptionAt ? source : target;
  return {
    // A table that two spellings of one server had kept apart gets its short name back.
    name: target.name.startsWith(`${source.name}@`) ? source.name : target.name,
    owner: owning.owner,
    ownerAt: owning.ownerAt,
    description: describing.description,
    descriptionAt: describing.descriptionAt,
    dropLimit: (target.dropLimitByHand ? target : source).dropLimit,
    dropLimitByHand: source.dropLimitByHand || target.dropLimitByHand,
    intervalHours: (target.intervalByHand ? target : source).intervalHours,
    intervalByHand: source.intervalByHand || target.intervalByHand,
    tier: (target.tierByHand ? target : source).tier,
    tierByHand: source.tierByHand || target.tierByHand,
    onServer: source.onServer || target.onServer,
  };
}

/** Moves all that is known under one dataset to another. Call it before `changes` has read either one's checks. */
export async function absorbDataset(changes: Changes, from: number, into: number): Promise<void> {
  const { tx } = changes;
  const { prisma } = tx;
  const source = await prisma.dataset.findUniqueOrThrow({ where: { id: from } });
  const target = await prisma.dataset.findUniqueOrThrow({ where: { id: into } });
  if (source.sample !== target.sample)
    throw new SluiceError("conflict", "Sample data cannot be merged with real data.");

  for (const { move } of allBelongings()) await move?.(changes, from, into);
  await moveContracts(tx, source, target);
  await moveChecks(tx, from, into);
  await copyLineage(tx, from, into);
  for (const table of ["Run", "Alias"]) {
    await tx.execute(sql`UPDATE ${literal(`"${table}"`)} SET "datasetId" = ${into} WHERE "datasetId" = ${from}`);
  }
  await prisma.dataset.update({ where: { id: into }, data: mergedSettings(source, target) });
  await withholdInResults(tx, into);
  await eraseDatasets(changes, [from]);
  await settleScopes(changes, [storedScope(target)]);
  await settlePolicy(changes, into);

  const deliveries = await tx.query<{ datasetId: number; delivery: string }>(sql`
    SELECT "datasetId", delivery FROM "Run" WHERE "datasetId" = ${into} AND delivery IS NOT NULL
    GROUP BY "datasetId", delivery HAVING count(*) > 1`);
  await settleDeliveries(changes, deliveries);
  await settleOmissions(changes, [into]);
  await recountBacklog(tx, [into]);
  markRewritten(changes, into, 0);
}
