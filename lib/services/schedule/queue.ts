// Puts tasks into the queue. Slots and requests share one that is waiting, so none piles up.
import { randomUUID } from "node:crypto";
import { HOUR, MINUTE } from "@/lib/model/time";
import type { Task } from "@/lib/platform/generated/sqlite/client";
import type { Transaction } from "@/lib/platform/store/transaction";
import { findImportant } from "@/lib/services/datasets/importance";

export const ACTIVE = { in: ["queued", "running"] };

/** The job that starts tasks. */
export const DISPATCH = "tasks";

/** A head start, and not a class of its own, so that a busy server still comes to every dataset. */
const HEAD_START = { critical: 2 * HOUR, important: HOUR, requested: 15 * MINUTE };

/** What `wakeJob` is called with when a task ends. */
export function endOf(taskId: string): string {
  return `task ${taskId}`;
}

export async function addTask(
  tx: Transaction,
  datasetId: number,
  cause: Partial<Pick<Task, "requestedBy" | "slotAt" | "slots">>,
): Promise<Task> {
  const { tier } = await tx.prisma.dataset.findUniqueOrThrow({ where: { id: datasetId }, select: { tier: true } });
  const isImportant = (await findImportant(tx, [datasetId])).has(datasetId);
  const headStart =
    (tier === "critical" ? HEAD_START.critical : isImportant ? HEAD_START.important : 0) +
    (cause.requestedBy ? HEAD_START.requested : 0);
  const times = { queuedAt: tx.now, notBefore: tx.now, rank: tx.now - headStart };
  return tx.prisma.task.create({ data: { id: randomUUID(), datasetId, state: "queued", ...times, ...cause } });
}

/** A task that has not yet looked for files, and so will see all that is there now. */
export function findUnbegun(tx: Transaction, datasetId: number): Promise<Task | null> {
  return tx.prisma.task.findFirst({ where: { datasetId, state: ACTIVE, begun: false }, orderBy: { queuedAt: "asc" } });
}
