import { type Actor, may } from "@/lib/model/actor";
import { SluiceError } from "@/lib/model/errors";
import type { Obstacle, RunRequest, TaskView } from "@/lib/model/views/schedule";
import { db } from "@/lib/platform/store/current";
import { transact } from "@/lib/platform/store/transaction";
import { wakeJob } from "@/lib/platform/wake";
import { audit } from "@/lib/services/audit";
import { loadDataset, refuseConsumer, subjectOf } from "@/lib/services/datasets/load";
import { findObstacle } from "./inspect";
import { ACTIVE, addTask, DISPATCH, findUnbegun } from "./queue";
import { viewTask } from "./read-task";
import { followFile } from "./register";

/** For an ingest token, which is told no path. */
const BARE_REASONS: Record<Obstacle["type"], string> = {
  sample: "It is sample data.",
  topic: "Its source is a topic, which `sluice watch` checks.",
  noContract: "It has no contract. An editor can register one with `sluice contract push`.",
  unregistered: "An editor must first register its contract's file with `sluice contract push`.",
  notAllowed: "Its contract is not in a folder that the server or a worker may use. See `sluice serve --allow-folder`.",
  unusable: "Its contract's file is missing or has a fault, which the dataset's page names.",
};

function explain({ type, because, command }: Obstacle, actor: Actor): string {
  if (!may(actor, "viewer")) return BARE_REASONS[type];
  return command ? `${because.slice(0, -1)}: ${command}` : because;
}

/** Has the dataset's registered file run. The caller chooses nothing but when, so the right to send results is enough. */
export async function requestRun(actor: Actor, input: RunRequest): Promise<TaskView> {
  const dataset = await loadDataset(db(), actor, "ingest", input);
  refuseConsumer(dataset, "contract");
  const datasetId = dataset.id;
  const refuse = (why: string): SluiceError => new SluiceError("conflict", `${dataset.name} cannot be run. ${why}`);
  const schedule = await db().prisma.schedule.findUnique({ where: { datasetId } });
  const obstacle = await findObstacle(dataset, schedule);
  if (obstacle) throw refuse(explain(obstacle, actor));
  if (schedule?.pausedAt && !may(actor, "editor")) throw refuse("It is paused, until an editor resumes it.");
  if (schedule?.version === null) await followFile(schedule);

  const task = await transact(async (tx) => {
    const shared = input.join
      ? await tx.prisma.task.findFirst({ where: { datasetId, state: ACTIVE }, orderBy: { queuedAt: "desc" } })
      : await findUnbegun(tx, datasetId);
    // It now has someone waiting for it, so pausing the schedule must not withdraw it.
    if (shared)
      return tx.prisma.task.update({
        where: { id: shared.id },
        data: { requestedBy: shared.requestedBy ?? actor.name },
      });
    await audit(tx, actor, "task.request", subjectOf(dataset));
    return addTask(tx, datasetId, { requestedBy: actor.name });
  });
  wakeJob(DISPATCH);
  return viewTask(actor, dataset, task);
}
