// A batch is sealed, judged, and closed by its receipt. Each stage can be begun again after a kill:
//
//   sealing -> judging -> closing -> closed
//                 |          ^
//                 +-> waiting (for a pipeline to pull it)
import { columnsOf } from "@/lib/model/contract/rules";
import { isSluiceError, SluiceError } from "@/lib/model/errors";
import { isWhole } from "@/lib/model/quarantine/repair";
import { after, closed, type Work } from "@/lib/model/quarantine/row";
import { addTo } from "@/lib/model/quarantine/summary";
import type { Receipt } from "@/lib/model/views/quarantine-actions";
import type { RowFilter } from "@/lib/model/views/quarantine-rows";
import type { Prisma, QuarantineBatch } from "@/lib/platform/generated/sqlite/client";
import { storeOutageOf } from "@/lib/platform/outage";
import { withScratch } from "@/lib/platform/scratch";
import { type Db, db } from "@/lib/platform/store/current";
import type { Transaction } from "@/lib/platform/store/transaction";
import { findCurrent } from "@/lib/services/contracts/find";
import type { Lease } from "@/lib/services/quarantine/actions/lease";
import { byWork, remainingFor, sweep } from "@/lib/services/quarantine/actions/sweep";
import { findDestination } from "@/lib/services/quarantine/destination";
import { judgeOrDeliver } from "@/lib/services/quarantine/sql-work";
import { collectBatch, searchBatch } from "./collect";
import { releasingIn } from "./read";

const PROGRESS = { sealed: 0.25, collected: 0.45, judged: 0.75 };

function load(from: Db, id: string): Promise<QuarantineBatch> {
  return from.prisma.quarantineBatch.findUniqueOrThrow({ where: { id } });
}

function update(
  lease: Lease,
  id: string,
  data: Prisma.QuarantineBatchUpdateInput,
  action?: Prisma.QuarantineActionUpdateInput,
): Promise<void> {
  return lease.transact(async ({ prisma }) => {
    await prisma.quarantineBatch.update({ where: { id }, data, select: { id: true } });
    return action;
  });
}

/** From here until the batch closes, nobody can change its rows or put them into another. */
async function seal(lease: Lease, { id: batch, datasetId }: QuarantineBatch, filter: RowFilter): Promise<void> {
  const contract = (await findCurrent(db(), datasetId))?.contract;
  const declared = contract ? [...columnsOf(contract).keys()] : [];
  await sweep(lease, await remainingFor(lease, filter), {
    doing: "Gathering the rows",
    span: [0, PROGRESS.sealed],
    changer({ now }) {
      const batched = byWork((work) =>
        after(work, { at: now, did: "batched", action: lease.action.id }, { state: "releasing", batch }),
      );
      return (row) => (row.work.malformed && !isWhole(row, row.values, declared) ? "skipped" : batched(row));
    },
    afterSlice: ({ prisma }, { length }) =>
      prisma.quarantineBatch.update({ where: { id: batch }, data: { rows: { increment: length } } }),
  });
  await update(lease, batch, { stage: "judging" });
}

async function countClosed(tx: Transaction, id: string, changed: Work[]): Promise<void> {
  const reasons = new Map<string, number>(
    JSON.parse(
      (await tx.prisma.quarantineBatch.findUniqueOrThrow({ where: { id }, select: { reasons: true } })).reasons,
    ),
  );
  const states = new Map<string, number>();
  for (const { state, history } of changed) {
    addTo(states, state);
    for (const reason of history?.at(-1)?.reasons ?? []) addTo(reasons, reason);
  }
  const more = (state: string): { increment: number } => ({ increment: states.get(state) ?? 0 });
  const data = {
    released: more("released"),
    superseded: more("superseded"),
    returned: more("pending"),
    reasons: JSON.stringify([...reasons]),
  };
  await tx.prisma.quarantineBatch.update({ where: { id }, data, select: { id: true } });
}

/** Applies a receipt. `others` is what becomes of the rows that it does not name. */
async function settle(
  lease: Lease,
  batch: QuarantineBatch,
  receipt: Receipt,
  others: "released" | "returned" | "wait",
): Promise<void> {
  const { id: action } = lease.action;
  const superseded = new Set(receipt.superseded);
  const refusals = new Map(receipt.refused.flatMap(({ ids }, index) => ids.map((id): [number, number] => [id, index])));
  await sweep(lease, await searchBatch(batch), {
    doing: "Recording what became of each row",
    span: [PROGRESS.judged, 1],
    isFollowUp: true,
    changer({ now: at }) {
      const pending = { state: "pending", batch: undefined, ticket: undefined } as const;
      const close = (state: "released" | "superseded") => byWork((work) => closed(work, state, at, action));
      const refuse = receipt.refused.map(({ reasons }) =>
        byWork((work) =>
          after(
            work,
            { at, did: "refused", action, reasons },
            { ...pending, reasons: [...new Set(reasons)], firstReasons: work.firstReasons ?? work.reasons },
          ),
        ),
      );
      const supersede = close("superseded");
      const otherwise = {
        released: close("released"),
        returned: byWork((work) => after(work, { at, did: "returned", action }, pending)),
        wait: () => undefined,
      }[others];
      return (row) => {
        const ticket = row.work.ticket ?? row.id;
        return (superseded.has(ticket) ? supersede : (refuse[refusals.get(ticket) ?? -1] ?? otherwise))(row);
      };
    },
    afterSlice: (tx, changed) => countClosed(tx, batch.id, changed),
  });
}

async function judge(lease: Lease, batch: QuarantineBatch): Promise<void> {
  const { id } = batch;
  if (releasingIn(batch) === 0) return update(lease, id, { stage: "closed" });
  const destination = await findDestination(batch.datasetId);
  if (destination.how === "none") throw new SluiceError("conflict", destination.because);
  const { contract, version, because, canJudge } = destination;
  const isDirect = destination.how === "direct";
  // Judging it again could send back to the queue a row that is already in the target.
  if (!isDirect && (batch.attempted || !canJudge)) return update(lease, id, { stage: "waiting", because });
  const receipt = await withScratch(async (scratch) => {
    const { path: rowsFile } = await collectBatch(batch, contract, scratch);
    await update(
      lease,
      id,
      { contract: version },
      { doing: "Checking the rows against the contract", progress: PROGRESS.collected },
    );
    const beforePublishing = (plan: Receipt | undefined): Promise<void> =>
      update(lease, id, { attempted: true, receipt: plan && JSON.stringify(plan) });
    return judgeOrDeliver(
      { ...destination, rowsFile, batch: isDirect ? id : undefined, plan: JSON.parse(batch.receipt ?? "null") },
      { scratch, signal: lease.signal, beforePublishing },
    );
  });
  if (isDirect)
    return update(lease, id, { stage: "closing", receipt: JSON.stringify(receipt), deliveredAt: Date.now() });
  if (receipt.refused.length > 0) await settle(lease, batch, receipt, "wait");
  await update(lease, id, { stage: releasingIn(await load(db(), id)) > 0 ? "waiting" : "closed", because });
}

/** A new batch that cannot have reached the target goes back to the queue. Any other waits for another try. */
async function giveUp(lease: Lease, id: string, error: unknown): Promise<void> {
  const because = `${isSluiceError(error) ? error.message : "The engine failed."} It will be tried again.`;
  await lease.transact(async (tx) => {
    const { stage, attempted } = await load(tx, id);
    const data = attempted || lease.action.kind !== "release" ? { stage: "waiting", because } : { stage: "closing" };
    if (stage === "judging") await tx.prisma.quarantineBatch.update({ where: { id }, data });
    return undefined;
  });
}

async function close(lease: Lease, batch: QuarantineBatch): Promise<void> {
  const receipt: Receipt | null = JSON.parse(batch.receipt ?? "null");
  // A row that is carried to a newer run meanwhile is left for another round.
  for (let left = releasingIn(batch), tries = 0; left > 0; left = releasingIn(await load(db(), batch.id))) {
    if (++tries > 5) throw new Error("A batch counts rows that no block has");
    await settle(lease, batch, receipt ?? { refused: [], superseded: [] }, receipt ? "released" : "returned");
  }
  await update(lease, batch.id, { stage: "closed", receipt: null });
}

export async function advanceBatch(lease: Lease, id: string, filter: RowFilter): Promise<void> {
  let failure: { error: unknown } | undefined;
  for (;;) {
    const batch = await load(db(), id);
    if (batch.stage === "sealing") await seal(lease, batch, filter);
    else if (batch.stage === "closing") await close(lease, batch);
    else if (batch.stage !== "judging") break;
    else {
      await judge(lease, batch).catch((error: unknown) => {
        if (storeOutageOf(error)) throw error;
        failure = { error };
        return giveUp(lease, id, error);
      });
    }
  }
  if (failure) throw failure.error;
}
