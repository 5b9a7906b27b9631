import type { Actor } from "@/lib/model/actor";
import { compareText } from "@/lib/model/collections";
import { addTo } from "@/lib/model/quarantine/summary";
import { isoTime, isoTimeOrNull } from "@/lib/model/time";
import type { Batches, BatchesQuery, BatchView } from "@/lib/model/views/quarantine-actions";
import type { QuarantineBatch } from "@/lib/platform/generated/sqlite/client";
import { db } from "@/lib/platform/store/current";
import { openSight } from "@/lib/services/quarantine/sight";

export type StoredBatch = Omit<QuarantineBatch, "receipt">;

export function byReason(reasons: Iterable<[string, number]>): BatchView["reasons"] {
  return Array.from(reasons, ([name, rows]) => ({ name, rows })).sort(
    (a, b) => b.rows - a.rows || compareText(a.name, b.name),
  );
}

export function releasingIn({ rows, released, superseded, returned }: StoredBatch): number {
  return rows - released - superseded - returned;
}

/** Once its rows may be in a target, only a receipt can say which are. */
export function isRecallable({ stage, attempted, pulledAt }: StoredBatch): boolean {
  return stage === "waiting" && !attempted && pulledAt === null;
}

export function viewBatch(batch: StoredBatch): BatchView {
  const { id, stage, by, contract, released, superseded, returned } = batch;
  return {
    id,
    state: stage === "closed" ? (released > 0 ? "delivered" : "empty") : stage === "waiting" ? stage : "working",
    at: isoTime(batch.at),
    by,
    contract,
    releasing: releasingIn(batch),
    released,
    superseded,
    returned,
    reasons: byReason(JSON.parse(batch.reasons)),
    because: stage === "waiting" ? batch.because : null,
    pulledAt: isoTimeOrNull(batch.pulledAt),
    deliveredAt: isoTimeOrNull(released > 0 ? batch.deliveredAt : null),
    recallable: isRecallable(batch),
  };
}

/** Newest first. A release that matched no row has none. */
export async function listBatches(actor: Actor, input: BatchesQuery): Promise<Batches> {
  const { state, cursor, limit } = input;
  const { dataset } = await openSight(actor, input);
  const batches = await db().prisma.quarantineBatch.findMany({
    where: { datasetId: dataset.id, stage: state, rows: { gt: 0 }, id: { lt: cursor } },
    omit: { receipt: true },
    orderBy: { id: "desc" },
    take: limit + 1,
  });
  return {
    items: batches.slice(0, limit).map(viewBatch),
    next: (batches.length > limit && batches[limit - 1]?.id) || null,
  };
}

export const OPEN_BATCHES = { stage: { in: ["sealing", "judging", "waiting", "closing"] } };

/** Rows that are on their way, by dataset. */
export async function readReleasing(): Promise<Map<number, number>> {
  const open = await db().prisma.quarantineBatch.findMany({ where: OPEN_BATCHES, omit: { receipt: true } });
  const rows = new Map<number, number>();
  for (const batch of open) addTo(rows, batch.datasetId, releasingIn(batch));
  return rows;
}
