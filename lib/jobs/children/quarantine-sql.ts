// Runs the SQL of previews, repairs and releases. See `lib/services/quarantine/sql-work.ts`.
import { QueryError } from "@/lib/engine/duckdb/session";
import { fenced } from "@/lib/engine/files/fence";
import { computeValues } from "@/lib/engine/release/compute";
import { deliverBatch, judgeBatch } from "@/lib/engine/release/deliver";
import { isSluiceError, SluiceError } from "@/lib/model/errors";
import { requireAllowedPath } from "@/lib/platform/allowed-folders";
import { serveParent } from "@/lib/platform/child";
import type { SqlTask } from "@/lib/services/quarantine/sql-work";

function work(task: SqlTask, tell: (note: "publishing") => Promise<unknown>): Promise<unknown> {
  if (task.kind === "compute") return computeValues(task);
  return task.kind === "judge"
    ? judgeBatch(task)
    : deliverBatch({ ...task, beforePublishing: () => tell("publishing") });
}

await serveParent<SqlTask & { scratch: string }, unknown, "publishing">(async (task, tell) => {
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
    throw isExplained ? new SluiceError("unavailable", error.message) : error;
  }
});
