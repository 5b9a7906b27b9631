// Runs the SQL of previews, repairs and releases. See `lib/services/quarantine/sql-work.ts`.
import { QueryError } from "@/lib/engine/duckdb/session";
import { fenced } from "@/lib/engine/files/fence";
import { computeValues } from "@/lib/engine/release/compute";
import { deliverBatch, judgeBatch } from "@/lib/engine/release/deliver";
import type { Connection } from "@/lib/model/connection";
import { isSluiceError, SluiceError } from "@/lib/model/errors";
import { requireAllowedPath } from "@/lib/platform/allowed-folders";
import { serveParent } from "@/lib/platform/child";
import { outageOf } from "@/lib/platform/outage";
import type { SqlNote, SqlTask } from "@/lib/services/quarantine/sql-work";

async function work(task: SqlTask, tell: (note: SqlNote) => Promise<unknown>): Promise<unknown> {
  if (task.kind === "compute") return computeValues(task);
  const { batch, target, table, plan = null } = task;
  const release = { ...task, findConnection: (connection: string) => tell({ connection }) as Promise<Connection> };
  if (!table)
    return batch && target
      ? deliverBatch({ ...release, batch, target, beforePublishing: () => tell({}) })
      : judgeBatch(release);
  const { deliverToTable, judgeForTable } = await import("@/lib/engine/release/table/deliver");
  if (!batch) return judgeForTable({ ...release, table });
  return deliverToTable({ ...release, table, batch, findPlan: async () => plan, keepPlan: (plan) => tell({ plan }) });
}

await serveParent<SqlTask & { scratch: string }, unknown, SqlNote>(async (task, tell) => {
  // The engine's own scratch files hold rows, and the parent removes this folder even after a kill.
  process.env.TMPDIR = task.scratch;
  try {
    return await fenced(requireAllowedPath, () => work(task, tell));
  } catch (error) {
    if (isSluiceError(error) && error.code === "too_large")
      throw new SluiceError(
        "too_large",
        "The engine ran out of time or memory. Take fewer rows at once, or simplify the SQL.",
      );
    const isExplained = error instanceof QueryError || (error instanceof Error && "syscall" in error);
    throw isExplained && !outageOf(error) ? new SluiceError("unavailable", error.message) : error;
  }
});
