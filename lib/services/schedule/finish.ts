// How an attempt ends: with the task done, put back for another attempt, or handed back untouched.
import { WELL_FORMED } from "@/lib/model/contract/rules";
import { storable } from "@/lib/model/fields";
import { LIMITS } from "@/lib/model/limits";
import type { Run } from "@/lib/model/report";
import { decidingRun, MOST_ATTEMPTS, worseOutcome } from "@/lib/model/task";
import type { Ending, Lease } from "@/lib/model/task-protocol";
import type { Task } from "@/lib/platform/generated/sqlite/client";
import { db } from "@/lib/platform/store/current";
import { wakeJob } from "@/lib/platform/wake";
import type { Changes } from "@/lib/services/health/changes";
import { changeDatasets } from "@/lib/services/health/refresh";
import { Tally } from "@/lib/services/ingest/intake";
import { storeSlice } from "@/lib/services/ingest/store-slice";
import { errorRunId, runsOf } from "./describe";
import { settleDue } from "./due";
import { UNHELD } from "./leases";
import { readRunLimits } from "./limits";
import { endOf } from "./queue";
import { runnerIn } from "./report";

/** In leases: before the second attempt, and before any later one. */
const RETRY_AFTER = { first: 1 / 3, later: 2 };
const TASKS_KEPT = 50;

/** Every contract has this check, so the next run that reads the source clears the error. */
async function reportError(changes: Changes, task: Task, message: string): Promise<void> {
  const { tx } = changes;
  const { name, environment, sample, lastRunAt } = await tx.prisma.dataset.findUniqueOrThrow({
    where: { id: task.datasetId },
  });
  const run: Run = {
    dataset: name,
    id: errorRunId(task),
    // After any run from a clock that is ahead, which would hide it.
    at: Math.max(tx.now, lastRunAt ?? 0),
    // A load would count as the last load, and clear one that was stopped.
    mode: "audit",
    checks: [{ name: WELL_FORMED, status: "error", message }],
  };
  const intake = { ...changes, actor: runnerIn(environment), environment, sample };
  await storeSlice(
    { ...intake, tally: new Tally(), ids: new Map() },
    { runs: [run], definitions: [], events: [], lookups: [] },
  );
}

async function finish(changes: Changes, task: Task, problem: string | undefined): Promise<void> {
  const { prisma, now } = changes.tx;
  const { id, datasetId } = task;
  const because = problem && storable(problem.slice(0, LIMITS.textLength));
  const outcome = worseOutcome(decidingRun(runsOf(task))?.outcome ?? "couldNotTell", because ? "couldNotTell" : "ok");
  await prisma.task.update({ where: { id }, data: { ...UNHELD, state: "done", finishedAt: now, outcome, because } });
  if (because) await reportError(changes, task, because);
  await settleDue(changes, datasetId);
  const where = { datasetId, finishedAt: { not: null } };
  const last = await prisma.task.findFirst({ where, orderBy: { queuedAt: "desc" }, skip: TASKS_KEPT });
  if (last) await prisma.task.deleteMany({ where: { ...where, queuedAt: { lte: last.queuedAt } } });
}

async function end(changes: Changes, task: Task, ending: Ending): Promise<void> {
  const { prisma, now } = changes.tx;
  const { id, attempts, runnerId } = task;
  const because = storable((ending.because ?? "It failed.").slice(0, LIMITS.textLength));
  const retryMs = readRunLimits().leaseMs * RETRY_AFTER[attempts === 1 ? "first" : "later"];
  if (runnerId && (ending.type === "finished" || ending.type === "failed"))
    await prisma.runner.updateMany({ where: { id: runnerId }, data: { finished: { increment: 1 } } });
  const requeue = (data: Partial<Task>): Promise<unknown> =>
    prisma.task.update({ where: { id }, data: { ...UNHELD, state: "queued", begun: false, ...data } });
  if (ending.type === "finished") await finish(changes, task, undefined);
  else if (ending.type === "failed") await finish(changes, task, because);
  else if (ending.type === "handedBack") await requeue({ attempts: attempts - 1 });
  else if (attempts >= MOST_ATTEMPTS) await finish(changes, task, `${because} It was tried ${attempts} times.`);
  else await requeue({ because, notBefore: now + retryMs });
}

/** Does nothing for a lease that is no longer held. */
export async function endAttempt({ id, lease }: Lease, ending: Ending): Promise<void> {
  await changeDatasets(async (changes) => {
    const task = await changes.tx.prisma.task.findFirst({ where: { id, lease } });
    if (task) await end(changes, task, ending);
  });
  wakeJob(endOf(id));
}

/** Takes tasks back from holders that have gone silent, on any server. */
export async function expireLeases(): Promise<void> {
  const expired = (now: number): object => ({ state: "running", leaseUntil: { lt: now } });
  for (const { id } of await db().prisma.task.findMany({ where: expired(Date.now()), select: { id: true } })) {
    await changeDatasets(async (changes) => {
      const task = await changes.tx.prisma.task.findFirst({ where: { id, ...expired(changes.tx.now) } });
      if (task) await end(changes, task, { type: "died", because: `The ${task.runner} went silent while running it.` });
    });
    wakeJob(endOf(id));
  }
}
