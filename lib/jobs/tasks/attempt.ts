// One attempt at a task, as the server or worker that holds it sees it.
import { mkdir, readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { isSluiceError, SluiceError } from "@/lib/model/errors";
import { replyOf } from "@/lib/model/task";
import type { Assignment, Ending, Reply } from "@/lib/model/task-protocol";
import { runChild } from "@/lib/platform/child";
import { log } from "@/lib/platform/log";
import { hashSecret } from "@/lib/platform/secrets";
import { readRunLimits } from "@/lib/services/schedule/limits";
import { CANCEL_MS, type ChildNote, type Desk, type Work } from "./desk";

/** Time for the engine, which has the same limit, to report which delivery passed it. */
const GRACE_SECONDS = 15;
/** Rows stay in DuckDB, which has a limit of its own. */
const HEAP_MIB = 1024;

function endingOf(error: unknown, isOutOfTime: boolean): Ending {
  if (isOutOfTime) return { type: "died", because: "It passed its time limit, which SLUICE_RUN_TIMEOUT sets." };
  if (isSluiceError(error)) return { type: error.code === "unavailable" ? "died" : "failed", because: error.message };
  const { name, code } = error as NodeJS.ErrnoException;
  log.error({ name, code }, "a task's process failed");
  return { type: "died", because: "Its process failed. `sluice check` on the contract may show why." };
}

/** `signal` aborts when the runner stops or the lease is lost. A holder that has lost it can hand back nothing. */
export async function runAttempt(desk: Desk, assignment: Assignment, signal: AbortSignal): Promise<void> {
  const scratch = join(desk.scratchFolder(), hashSecret(assignment.lease));
  const work: Work = { ...assignment, memoryMib: readRunLimits().memoryMib, scratch };
  const seconds = Math.ceil(assignment.timeoutMs / 1000) + GRACE_SECONDS;
  const whenKilled = new SluiceError(
    "unavailable",
    `Its process was killed, most likely for want of memory. Give the machine more, or lower SLUICE_RUN_MEMORY from ${work.memoryMib} MiB so that rows spill to disk sooner.`,
  );
  const start = performance.now();
  let hasConnection = false;
  function onNote(note: ChildNote): Promise<Reply> {
    if (note.type !== "connection") return desk.hear(assignment, note);
    hasConnection = true;
    return replyOf(desk.findConnection(note.name, assignment));
  }
  let ending: Ending = { type: "finished" };
  try {
    await mkdir(scratch, { recursive: true, mode: 0o700 });
    const graceMs = (): number => (hasConnection ? CANCEL_MS : 0);
    const options = { seconds, memoryMib: HEAP_MIB, signal, whenKilled, onNote, graceMs };
    await runChild<void, ChildNote>("run-contract", work, options);
  } catch (error) {
    const isOutOfTime = error === whenKilled && performance.now() - start >= seconds * 1000;
    ending = signal.aborted ? { type: "handedBack" } : endingOf(error, isOutOfTime);
  }
  await rm(scratch, { recursive: true, force: true });
  await desk.end(assignment, ending);
}

/**
 * A killed runner leaves its children's temporary files behind, and they hold rows. `findHeld` gives the hashes of the
 * leases that are held anywhere, since runners may share a data folder.
 */
export async function removeAbandonedTaskFiles(desk: Desk, findHeld: () => Promise<string[]>): Promise<void> {
  // Listed first, since a lease is held before its folder is made.
  const names = await readdir(desk.scratchFolder()).catch(() => []);
  const held = names.length > 0 ? await findHeld() : [];
  for (const name of names)
    if (!held.includes(name)) await rm(join(desk.scratchFolder(), name), { recursive: true, force: true });
}
