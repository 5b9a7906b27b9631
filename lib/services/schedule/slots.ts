import { chunksOf } from "@/lib/model/collections";
import { nextSlots, type Timetable } from "@/lib/model/cron";
import { MOST_SLOTS_COUNTED } from "@/lib/model/task";
import type { Schedule } from "@/lib/platform/generated/sqlite/client";
import { db } from "@/lib/platform/store/current";
import type { Changes } from "@/lib/services/health/changes";
import { changeDatasets } from "@/lib/services/health/refresh";
import { settleDue } from "./due";
import { addTask, findUnbegun } from "./queue";

const SCHEDULES_PER_TRANSACTION = 10;

export function timetableOf({ cron, timezone }: Pick<Schedule, "cron" | "timezone">): Timetable | undefined {
  return cron && timezone ? { cron, timezone } : undefined;
}

export function nextAtOf(schedule: Pick<Schedule, "cron" | "timezone" | "pausedAt">, now: number): number | null {
  const timetable = timetableOf(schedule);
  return (timetable && schedule.pausedAt === null && nextSlots(timetable, now, 1)[0]) || null;
}

function countSlots(timetable: Timetable, first: number, now: number): number {
  let count = 0;
  for (let slot = first; slot <= now && count < MOST_SLOTS_COUNTED; count++)
    slot = nextSlots(timetable, slot, 1)[0] ?? Infinity;
  return count;
}

async function queueSlot(changes: Changes, schedule: Schedule): Promise<void> {
  const { tx } = changes;
  const { datasetId, nextAt: slotAt } = schedule;
  const timetable = timetableOf(schedule);
  if (!timetable || slotAt === null) return;
  await tx.prisma.schedule.update({ where: { datasetId }, data: { nextAt: nextAtOf(schedule, tx.now) } });
  const { health, lastRunAt } = await tx.prisma.dataset.findUniqueOrThrow({ where: { id: datasetId } });
  // A run would bring a retired dataset back.
  if (health !== "retired") {
    const slots = countSlots(timetable, slotAt, tx.now);
    const waiting = await findUnbegun(tx, datasetId);
    if (!waiting) await addTask(tx, datasetId, { slotAt, slots });
    else {
      // Any run since its first slot has served that one, and only this one is owed.
      const owed = waiting.slotAt !== null && waiting.slotAt > (lastRunAt ?? 0) ? waiting.slotAt : slotAt;
      await tx.prisma.task.update({ where: { id: waiting.id }, data: { slotAt: owed, slots: { increment: slots } } });
    }
  }
  await settleDue(changes, datasetId);
}

/** Queues one task for each schedule whose time has come, however many slots it has missed. */
export async function queueDueSlots(): Promise<void> {
  const due = await db().prisma.schedule.findMany({
    where: { nextAt: { lte: Date.now() } },
    select: { datasetId: true },
  });
  for (const chunk of chunksOf(due, SCHEDULES_PER_TRANSACTION)) {
    await changeDatasets(async (changes) => {
      // Read again, as another server may have come first.
      const where = { datasetId: { in: chunk.map(({ datasetId }) => datasetId) }, nextAt: { lte: changes.tx.now } };
      for (const schedule of await changes.tx.prisma.schedule.findMany({ where })) await queueSlot(changes, schedule);
    });
  }
}
