// A running task belongs to whoever holds its lease. Every change names the lease, so a stale holder changes nothing.
import { randomUUID } from "node:crypto";
import { SluiceError } from "@/lib/model/errors";
import { isAllowedPath } from "@/lib/platform/allowed-folders";
import type { Prisma } from "@/lib/platform/generated/sqlite/client";
import { readSettings } from "@/lib/platform/settings";
import { type Db, db } from "@/lib/platform/store/current";
import { sql } from "@/lib/platform/store/statement";
import { transact } from "@/lib/platform/store/transaction";
import { namesOf } from "./inspect";
import { LEASE_MS } from "./limits";

export const UNHELD = { lease: null, leaseUntil: null, doing: null, share: null };

export interface Lease {
  id: string;
  lease: string;
}

/** All that a runner needs. It is plain JSON, and holds nothing of the store. */
export interface Assignment extends Lease {
  environment: string;
  /** The file must give its dataset one of these names. */
  names: string[];
  file: string;
  table: string | null;
}

type Candidate = Omit<Assignment, "lease" | "names"> & { datasetId: number };

/** A dataset's tasks run one at a time, in the order they came. A server passes over files that it may not read. */
async function findNext(db: Db, now: number): Promise<Candidate | undefined> {
  const ready = await db.query<Candidate>(sql`
    SELECT t.id, t."datasetId", d.environment, s.file, s."table" FROM "Task" t CROSS JOIN "Schedule" s CROSS JOIN "Dataset" d
    WHERE t.state = 'queued' AND t."notBefore" <= ${now} AND s."datasetId" = t."datasetId" AND d.id = t."datasetId"
      AND NOT EXISTS (
        SELECT 1 FROM "Task" o WHERE o."datasetId" = t."datasetId"
          AND (o.state = 'running' OR (o.state = 'queued' AND o."queuedAt" < t."queuedAt")))
    ORDER BY t.rank, t.id`);
  return ready.find(({ file }) => isAllowedPath(file));
}

export async function claimTask(): Promise<Assignment | undefined> {
  // An idle server must not take the writers' lock.
  if (readSettings().allowedFolders.length === 0 || !(await findNext(db(), Date.now()))) return undefined;
  const lease = randomUUID();
  const claimed = await transact(async (tx) => {
    const next = await findNext(tx, tx.now);
    const data = { state: "running", lease, leaseUntil: tx.now + LEASE_MS, startedAt: tx.now, because: null };
    if (next) await tx.prisma.task.update({ where: { id: next.id }, data: { ...data, attempts: { increment: 1 } } });
    return next;
  });
  if (!claimed) return undefined;
  const { datasetId, ...assignment } = claimed;
  return { ...assignment, lease, names: await namesOf(datasetId) };
}

export function leaseLost(): SluiceError {
  return new SluiceError("conflict", "The task is no longer this runner's.");
}

/** A heartbeat, which may change the task too. It throws when the lease is another's, or nobody's. */
export async function renewLease({ id, lease }: Lease, data: Prisma.TaskUpdateManyMutationInput = {}): Promise<void> {
  const { count } = await db().prisma.task.updateMany({
    where: { id, lease },
    data: { ...data, leaseUntil: Date.now() + LEASE_MS },
  });
  if (count === 0) throw leaseLost();
}

/** The leases that are held, on any server. */
export async function findLeases(): Promise<Set<string | null>> {
  const running = await db().prisma.task.findMany({ where: { state: "running" }, select: { lease: true } });
  return new Set(running.map(({ lease }) => lease));
}
