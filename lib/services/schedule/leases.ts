// A running task belongs to whoever holds its lease. Every change names the lease, so a stale holder changes nothing.
import { randomUUID } from "node:crypto";
import { SluiceError } from "@/lib/model/errors";
import type { Assignment, Lease } from "@/lib/model/task-protocol";
import type { Prisma } from "@/lib/platform/generated/sqlite/client";
import { type Db, db } from "@/lib/platform/store/current";
import { sql } from "@/lib/platform/store/statement";
import { transact } from "@/lib/platform/store/transaction";
import { namesOf } from "./inspect";
import { readRunLimits } from "./limits";
import { type Card, covers, labelOf, thisServer } from "./runners";

export const UNHELD = { lease: null, leaseUntil: null, doing: null, share: null };

type Candidate = Pick<Assignment, "id" | "dataset" | "environment" | "file" | "table"> & { datasetId: number };

/** Counted here, so that a worker's waiting call takes a task as soon as another has ended. */
async function hasRoom({ prisma }: Db, { id, kind, concurrency }: Card): Promise<boolean> {
  if (kind === "server") return true;
  if (await prisma.runner.count({ where: { id, stopped: true } })) return false;
  return (await prisma.task.count({ where: { state: "running", runnerId: id } })) < concurrency;
}

/** A dataset's tasks run one at a time, in the order they came. A runner passes over files that it may not read. */
async function findNext(db: Db, now: number, runner: Card): Promise<Candidate | undefined> {
  const ready = await db.query<Candidate>(sql`
    SELECT t.id, t."datasetId", d.name AS dataset, d.environment, s.file, s."table"
    FROM "Task" t CROSS JOIN "Schedule" s CROSS JOIN "Dataset" d
    WHERE t.state = 'queued' AND t."notBefore" <= ${now} AND s."datasetId" = t."datasetId" AND d.id = t."datasetId"
      AND NOT EXISTS (
        SELECT 1 FROM "Task" o WHERE o."datasetId" = t."datasetId"
          AND (o.state = 'running' OR (o.state = 'queued' AND o."queuedAt" < t."queuedAt")))
    ORDER BY t.rank, t.id`);
  const next = ready.find((candidate) => covers(runner, candidate));
  return next && (await hasRoom(db, runner)) ? next : undefined;
}

export async function claimTask(runner = thisServer()): Promise<Assignment | undefined> {
  // An idle runner must not take the writers' lock.
  if (!(await findNext(db(), Date.now(), runner))) return undefined;
  const { timeoutMs, leaseMs } = readRunLimits();
  const held = { state: "running", lease: randomUUID(), runnerId: runner.id, runner: labelOf(runner), because: null };
  const claimed = await transact(async (tx) => {
    const next = await findNext(tx, tx.now, runner);
    const data = { ...held, leaseUntil: tx.now + leaseMs, startedAt: tx.now, attempts: { increment: 1 } };
    if (next) await tx.prisma.task.update({ where: { id: next.id }, data });
    return next;
  });
  if (!claimed) return undefined;
  const { datasetId, ...assignment } = claimed;
  return { ...assignment, lease: held.lease, names: await namesOf(datasetId), timeoutMs, leaseMs };
}

export function leaseLost(): SluiceError {
  return new SluiceError("conflict", "The task is no longer this runner's.");
}

/** A heartbeat, which may change the task too. It throws when the lease is another's, or nobody's. */
export async function renewLease({ id, lease }: Lease, data: Prisma.TaskUpdateManyMutationInput = {}): Promise<void> {
  const { count } = await db().prisma.task.updateMany({
    where: { id, lease },
    data: { ...data, leaseUntil: Date.now() + readRunLimits().leaseMs },
  });
  if (count === 0) throw leaseLost();
}

/** The leases that are held, on any server or worker unless `where` says. */
export async function findLeases(where: Prisma.TaskWhereInput = {}): Promise<Lease[]> {
  const select = { id: true, lease: true };
  return (await db().prisma.task.findMany({ where: { ...where, state: "running" }, select })) as Lease[];
}
