// What an editor can do to a schedule and its tasks.
import type { Actor } from "@/lib/model/actor";
import { SluiceError } from "@/lib/model/errors";
import { isActive } from "@/lib/model/tasks";
import { DONE, type Done, type OneDataset } from "@/lib/model/views/common";
import type { OneTask, ScheduleChange, ScheduleView } from "@/lib/model/views/schedule";
import type { Dataset, Prisma, Schedule } from "@/lib/platform/generated/sqlite/client";
import { db } from "@/lib/platform/store/current";
import type { Transaction } from "@/lib/platform/store/transaction";
import { wakeJob } from "@/lib/platform/wake";
import { audit } from "@/lib/services/audit";
import { loadDataset, subjectOf } from "@/lib/services/datasets/load";
import { changeDatasets } from "@/lib/services/health/refresh";
import { settleDue } from "./due";
import { UNHELD } from "./leases";
import { ACTIVE, DISPATCH, endOf } from "./queue";
import { readSchedule } from "./read";
import { findTask } from "./read-task";
import { nextAtOf } from "./slots";

async function findSchedule(tx: Transaction, { id, name }: Dataset): Promise<Schedule> {
  const schedule = await tx.prisma.schedule.findUnique({ where: { datasetId: id } });
  if (!schedule) throw new SluiceError("not_found", `${name} has no registered contract file.`);
  return schedule;
}

/** A running task's holder finds its lease gone, and kills its child. */
async function cancel(tx: Transaction, where: Prisma.TaskWhereInput, because: string): Promise<void> {
  const data = { ...UNHELD, state: "cancelled", outcome: "couldNotTell", finishedAt: tx.now, because };
  await tx.prisma.task.updateMany({ where, data });
}

/** Slots that pass during a pause are not made up for. A task that is running goes on. */
export async function pauseSchedule(actor: Actor, input: ScheduleChange): Promise<ScheduleView> {
  const dataset = await loadDataset(db(), actor, "editor", input);
  const datasetId = dataset.id;
  await changeDatasets(async (changes) => {
    const { tx } = changes;
    const schedule = await findSchedule(tx, dataset);
    if (input.paused === (schedule.pausedAt !== null)) return;
    const pause = input.paused ? { pausedAt: tx.now, pausedBy: actor.name } : { pausedAt: null, pausedBy: null };
    const nextAt = nextAtOf({ ...schedule, ...pause }, tx.now);
    await tx.prisma.schedule.update({ where: { datasetId }, data: { ...pause, nextAt } });
    if (input.paused) await cancel(tx, { datasetId, state: "queued", requestedBy: null }, `Paused by ${actor.name}.`);
    await settleDue(changes, datasetId);
    await audit(tx, actor, input.paused ? "schedule.pause" : "schedule.resume", subjectOf(dataset));
  });
  return readSchedule(actor, input);
}

export async function unregisterFile(actor: Actor, input: OneDataset): Promise<Done> {
  const dataset = await loadDataset(db(), actor, "editor", input);
  const datasetId = dataset.id;
  await changeDatasets(async (changes) => {
    const { tx } = changes;
    const { file } = await findSchedule(tx, dataset);
    await tx.prisma.schedule.delete({ where: { datasetId } });
    await cancel(tx, { datasetId, state: ACTIVE }, `Its file was unregistered by ${actor.name}.`);
    await settleDue(changes, datasetId);
    await audit(tx, actor, "schedule.unregister", subjectOf(dataset), file);
  });
  wakeJob(DISPATCH);
  return DONE;
}

export async function cancelTask(actor: Actor, input: OneTask): Promise<Done> {
  const dataset = await loadDataset(db(), actor, "editor", input);
  await changeDatasets(async (changes) => {
    const { tx } = changes;
    if (!isActive(await findTask(tx, dataset, input.id))) throw new SluiceError("conflict", "It has already ended.");
    await cancel(tx, { id: input.id }, `Cancelled by ${actor.name}.`);
    await settleDue(changes, dataset.id);
    await audit(tx, actor, "task.cancel", subjectOf(dataset));
  });
  wakeJob(endOf(input.id));
  wakeJob(DISPATCH);
  return DONE;
}
