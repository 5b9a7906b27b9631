import { type Actor, may } from "@/lib/model/actor";
import { SluiceError } from "@/lib/model/errors";
import { LIMITS } from "@/lib/model/limits";
import { isActive } from "@/lib/model/tasks";
import type { TaskQuery, TaskView } from "@/lib/model/views/schedule";
import type { Dataset, Task } from "@/lib/platform/generated/sqlite/client";
import { type Db, db } from "@/lib/platform/store/current";
import { textList } from "@/lib/platform/store/dialect";
import { sql } from "@/lib/platform/store/statement";
import { untilWoken } from "@/lib/platform/wake";
import { loadDataset } from "@/lib/services/datasets/load";
import { describeUnapplied } from "@/lib/services/promotions/settle";
import { findRuns, toRecords } from "@/lib/services/runs/records";
import { describeTask, errorRunId, runsOf, withoutDetails } from "./describe";
import { endOf } from "./queue";
import { describeStranding, findRunners } from "./runners";

export async function findTask(db: Db, dataset: Dataset, id: string): Promise<Task> {
  const task = await db.prisma.task.findFirst({ where: { id, datasetId: dataset.id } });
  if (!task) throw new SluiceError("not_found", `${dataset.name} has no task "${id}".`);
  return task;
}

async function findStranding({ id, environment }: Dataset): Promise<string | undefined> {
  const schedule = await db().prisma.schedule.findUnique({ where: { datasetId: id } });
  return schedule ? describeStranding(await findRunners(), { file: schedule.file, environment }) : undefined;
}

export async function viewTask(actor: Actor, dataset: Dataset, task: Task): Promise<TaskView> {
  const view = { dataset: dataset.name, environment: dataset.environment, notice: null, runs: [] };
  const summary = describeTask(task, task.state === "queued" ? await findStranding(dataset) : undefined);
  if (!may(actor, "viewer")) return { ...withoutDetails(summary), ...view };
  if (isActive(task)) return { ...summary, ...view };
  const keys = textList([...runsOf(task).map(({ id }) => id), errorRunId(task)]);
  const ours = sql`AND r.id IN (SELECT id FROM "Run" WHERE "datasetId" = ${dataset.id} AND key IN ${keys})`;
  const runs = await toRecords(dataset, await findRuns(dataset.id, ours, LIMITS.pageSize));
  const version = runs.find(({ contract }) => contract)?.contract;
  const notice = version ? await describeUnapplied(dataset.environment, dataset.name, version) : null;
  return { ...summary, ...view, notice, runs: runs.reverse() };
}

/** Waiting ends early when this server ends the task. Another server's end is seen when the wait is over. */
export async function readTask(actor: Actor, input: TaskQuery): Promise<TaskView> {
  const dataset = await loadDataset(db(), actor, actor.role === "ingest" ? "ingest" : "viewer", input);
  const waited = untilWoken(endOf(input.id), input.wait * 1000);
  const task = await findTask(db(), dataset, input.id);
  if (!isActive(task) || input.wait === 0) return viewTask(actor, dataset, task);
  await waited;
  return viewTask(actor, dataset, await findTask(db(), dataset, input.id));
}
