// Closed rows lose their values for good, and pending ones expire where a contract asks for it.
import { fingerprintOf } from "@/lib/engine/release/fingerprint";
import { chunksOf } from "@/lib/model/collections";
import type { Contract } from "@/lib/model/contract/schema";
import { counted } from "@/lib/model/format";
import { DEFAULT_RETENTION_MS } from "@/lib/model/quarantine/ageing";
import type { Row } from "@/lib/model/quarantine/block";
import { isWorked, type Work } from "@/lib/model/quarantine/row";
import { addTo, traitsOf } from "@/lib/model/quarantine/summary";
import { forgetDeleted } from "@/lib/platform/store/checkpoints";
import { db } from "@/lib/platform/store/current";
import { sql } from "@/lib/platform/store/statement";
import { type Transaction, transact } from "@/lib/platform/store/transaction";
import { audit } from "@/lib/services/audit";
import { SYSTEM } from "@/lib/services/authorise";
import { findCurrent } from "@/lib/services/contracts/find";
import { subjectOf } from "@/lib/services/datasets/load";
import { runActions } from "./actions/run";
import { queueAction } from "./actions/start";
import { inheritWork } from "./blocks/inherit";
import { loadBlocks, saveBlocks } from "./blocks/store";

const BLOCKS_AT_ONCE = 8;

export function retentionOf(contract: Contract | undefined): number {
  return contract?.quarantine.retention ?? DEFAULT_RETENTION_MS;
}

/** A row of a stopped or replaced load was closed when that happened. */
function erased({ work, original }: Row): Work {
  const { state, reasons, closedAt, since, batch } = work;
  const fingerprint = isWorked(work) && state !== "pending" ? fingerprintOf(original.values) : "";
  return { state: state === "pending" ? "superseded" : state, reasons, closedAt, since, batch, erased: fingerprint };
}

async function eraseBlocks(tx: Transaction, ids: number[], cutoff: number): Promise<number> {
  const blocks = await loadBlocks(tx, ids);
  const byAction = new Map<number, number>();
  let rows = 0;
  for (const block of blocks) {
    // So that its erasableAt is worked out again even if no row is due.
    block.isChanged = true;
    for (const row of block.rows) {
      const { closedAt, state } = row.work;
      if ((closedAt ?? (state === "pending" ? block.head.asideAt : null) ?? Infinity) > cutoff) continue;
      for (const action of traitsOf(row.work).actions ?? []) addTo(byAction, action);
      block.change(row, erased(row));
      rows += 1;
    }
  }
  await saveBlocks(tx, blocks);
  for (const [id, count] of byAction)
    await tx.execute(sql`UPDATE "QuarantineAction" SET erased = erased + ${count} WHERE id = ${id}`);
  return rows;
}

export async function eraseClosedRows(): Promise<void> {
  await inheritWork({});
  const holders = await db().query<{ datasetId: number }>(sql`
    SELECT "datasetId" FROM "QuarantineBlock" WHERE "erasableAt" IS NOT NULL
    UNION SELECT "datasetId" FROM "QuarantineAction" WHERE spec IS NOT NULL AND erased >= changed`);
  let erasedAny = false;
  for (const { datasetId } of holders) {
    const cutoff = Date.now() - retentionOf((await findCurrent(db(), datasetId))?.contract);
    const due = await db().query<{ id: number }>(sql`
      SELECT id FROM "QuarantineBlock" WHERE "datasetId" = ${datasetId} AND "erasableAt" IS NOT NULL AND "erasableAt" <= ${cutoff}`);
    let rows = 0;
    for (const some of chunksOf(due, BLOCKS_AT_ONCE))
      rows += await transact((tx) =>
        eraseBlocks(
          tx,
          some.map(({ id }) => id),
          cutoff,
        ),
      );
    const spent = sql`"datasetId" = ${datasetId} AND spec IS NOT NULL AND erased >= changed AND "endedAt" <= ${cutoff}`;
    if (rows === 0 && (await db().query(sql`SELECT id FROM "QuarantineAction" WHERE ${spent} LIMIT 1`)).length === 0)
      continue;
    erasedAny = true;
    await transact(async (tx) => {
      await tx.execute(sql`UPDATE "QuarantineAction" SET spec = NULL WHERE ${spent}`);
      const dataset = await tx.prisma.dataset.findUnique({ where: { id: datasetId } });
      if (dataset && !dataset.sample && rows > 0)
        await audit(tx, SYSTEM, "quarantine.erase", subjectOf(dataset), `The values of ${counted(rows, "closed row")}`);
    });
  }
  if (erasedAny) await forgetDeleted();
}

export async function expireRows(): Promise<void> {
  const queues = await db().query<{ id: number; oldestPendingAt: number }>(sql`
    SELECT id, "oldestPendingAt" FROM "Dataset" d WHERE pending > 0 AND EXISTS (SELECT 1 FROM "ContractEntry" c WHERE c."datasetId" = d.id)`);
  for (const { id: datasetId, oldestPendingAt } of queues) {
    const olderThan = (await findCurrent(db(), datasetId))?.contract.quarantine.expireAfter;
    if (olderThan === undefined || oldestPendingAt > Date.now() - olderThan) continue;
    await transact(async (tx) => {
      if ((await tx.prisma.quarantineAction.count({ where: { datasetId, kind: "expire", endedAt: null } })) > 0) return;
      const dataset = await tx.prisma.dataset.findUniqueOrThrow({ where: { id: datasetId } });
      await queueAction(tx, SYSTEM, dataset, { kind: "expire", spec: { filter: { state: "pending", olderThan } } });
    });
    await runActions(datasetId);
  }
}
