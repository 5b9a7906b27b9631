import { MINUTE } from "@/lib/model/time";
import { type Changes, markChanged } from "@/lib/services/health/changes";
import { readRunLimits } from "./limits";
import { ACTIVE } from "./queue";

/** For waiting in the queue, beside the time that the run itself may take. */
const GRACE_MS = 15 * MINUTE;

/** Tells health which slot the dataset owes a run for, and when to stop waiting. Call it when either may have moved. */
export async function settleDue(changes: Changes, datasetId: number): Promise<void> {
  const { prisma } = changes.tx;
  const schedule = await prisma.schedule.findUnique({ where: { datasetId } });
  const waiting = await prisma.task.findMany({ where: { datasetId, state: ACTIVE }, select: { slotAt: true } });
  const runSlotAt = schedule?.nextAt
    ? Math.min(schedule.nextAt, ...waiting.map(({ slotAt }) => slotAt ?? Infinity))
    : null;
  const runDueAt = runSlotAt && runSlotAt + readRunLimits().timeoutMs + GRACE_MS;
  const dataset = await prisma.dataset.findUniqueOrThrow({ where: { id: datasetId }, select: { runDueAt: true } });
  if (dataset.runDueAt === runDueAt) return;
  await prisma.dataset.update({ where: { id: datasetId }, data: { runSlotAt, runDueAt } });
  markChanged(changes, datasetId);
}
