// The server's side of one attempt at a task.
import { mkdir, readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { isSluiceError, SluiceError } from "@/lib/model/errors";
import { storable } from "@/lib/model/fields";
import { runChild } from "@/lib/platform/child";
import { log } from "@/lib/platform/log";
import { readSettings } from "@/lib/platform/settings";
import { type Ending, endAttempt } from "@/lib/services/schedule/finish";
import { type Assignment, findLeases, renewLease } from "@/lib/services/schedule/leases";
import { readRunLimits } from "@/lib/services/schedule/limits";
import { DOORS, noteRun, runnerIn } from "@/lib/services/schedule/report";
import type { Note, Reply, Work } from "./protocol";

/** Time for the engine, which has the same limit, to report which delivery passed it. */
const GRACE_SECONDS = 15;
/** Rows stay in DuckDB, which has a limit of its own. */
const HEAP_MIB = 1024;

function scratchFolder(): string {
  return join(readSettings().dataDir, "tasks");
}

async function hear(held: Assignment, note: Note): Promise<Reply> {
  if (note.type === "begin") await renewLease(held, { begun: true });
  else if (note.type === "reported") await noteRun(held, note.run);
  else if (note.type === "heartbeat")
    await renewLease(held, { doing: note.doing ? storable(note.doing) : undefined, share: note.share ?? null });
  else {
    await renewLease(held);
    try {
      await DOORS[note.door](runnerIn(held.environment), note.body);
    } catch (error) {
      if (!isSluiceError(error)) throw error;
      return { code: error.code, message: error.message };
    }
  }
  return undefined;
}

function endingOf(error: unknown, isOutOfTime: boolean): Ending {
  if (isOutOfTime) return { type: "died", because: "It passed its time limit, which SLUICE_RUN_TIMEOUT sets." };
  if (isSluiceError(error)) return { type: error.code === "unavailable" ? "died" : "failed", because: error.message };
  const { name, code } = error as NodeJS.ErrnoException;
  log.error({ name, code }, "a task's process failed");
  return { type: "died", because: "Its process failed. `sluice check` on the contract may show why." };
}

/** `signal` aborts when the server stops or the lease is lost. A holder that has lost it can hand back nothing. */
export async function runAttempt(assignment: Assignment, signal: AbortSignal): Promise<void> {
  const { timeoutMs, memoryMib } = readRunLimits();
  const scratch = join(scratchFolder(), assignment.lease);
  const seconds = Math.ceil(timeoutMs / 1000) + GRACE_SECONDS;
  const whenKilled = new SluiceError("unavailable", "Its process was killed, perhaps for want of memory.");
  const start = performance.now();
  let ending: Ending = { type: "finished" };
  try {
    await mkdir(scratch, { recursive: true, mode: 0o700 });
    await runChild<void, Note>("run-contract", { ...assignment, timeoutMs, memoryMib, scratch } satisfies Work, {
      seconds,
      memoryMib: HEAP_MIB,
      signal,
      whenKilled,
      onNote: (note) => hear(assignment, note),
    });
  } catch (error) {
    const isOutOfTime = error === whenKilled && performance.now() - start >= seconds * 1000;
    ending = signal.aborted ? { type: "handedBack" } : endingOf(error, isOutOfTime);
  }
  await rm(scratch, { recursive: true, force: true });
  await endAttempt(assignment, ending);
}

/** A killed server leaves its children's temporary files behind, and they hold rows. */
export async function removeAbandonedTaskFiles(): Promise<void> {
  // Listed first, since a lease is held before its folder is made.
  const names = await readdir(scratchFolder()).catch(() => []);
  const held = names.length > 0 ? await findLeases() : undefined;
  for (const name of names)
    if (!held?.has(name)) await rm(join(scratchFolder(), name), { recursive: true, force: true });
}
