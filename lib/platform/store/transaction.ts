import { setImmediate as nextTurn } from "node:timers/promises";
import { MINUTE } from "@/lib/model/time";
import { isPostgresFull } from "@/lib/platform/outage";
import { type Db, dbOver, store } from "./current";
import { sql } from "./statement";

export interface Transaction extends Db {
  /** Stamp this on the datasets that change, so that readers' caches pick them up. */
  revision: number;
  now: number;
  /** Call when names, checks or edges come or go (`layout`), or datasets are deleted (`removals`). */
  bump(counter: "layout" | "removals"): void;
}

/**
 * Runs `work` atomically, one writer at a time. The SQLite driver is synchronous and reads wait for an open
 * transaction, so keep each near 50 ms: requests are served between them.
 */
export function transact<Result>(work: (tx: Transaction) => Promise<Result>): Promise<Result> {
  const current = store();
  const run = async (): Promise<Result> => {
    await nextTurn();
    return current.prisma.$transaction(
      async (prisma) => {
        const db = dbOver(prisma);
        const [row] = await db.query<{ data: number }>(sql`UPDATE "Revision" SET data = data + 1 RETURNING data`);
        const revision = row?.data ?? 0;
        const bumped: { layout?: number; removals?: number } = {};
        const result = await work({
          ...db,
          ...current.inTransaction,
          revision,
          now: Date.now(),
          bump: (counter) => Object.assign(bumped, { layout: revision, [counter]: revision }),
        });
        if (bumped.layout) await prisma.revision.updateMany({ data: bumped });
        return result;
      },
      { maxWait: MINUTE, timeout: 10 * MINUTE },
    );
  };
  const result = current.lastWrite.then(run);
  current.lastWrite = result.catch((error: unknown) => {
    if (isPostgresFull(error)) current.wasFull = true;
  });
  return result;
}
