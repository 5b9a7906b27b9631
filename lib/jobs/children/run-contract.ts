// Runs one task. See `runAttempt`.
import { setTimeout as sleep } from "node:timers/promises";
import { CANCEL_MS, type ChildNote, type Work } from "@/lib/jobs/tasks/desk";
import { perform } from "@/lib/jobs/tasks/perform";
import { SluiceError } from "@/lib/model/errors";
import type { Reply } from "@/lib/model/task-protocol";
import { serveParent } from "@/lib/platform/child";

const HEARTBEAT_MS = 500;

// Ctrl-C and service managers signal the whole group. The runner hands the task back first, and then kills this.
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => {});

const stopping = new AbortController();
let performing: Promise<void> | undefined;
let hasConnection = false;

/** A query would go on in its engine after this process had gone. */
async function cancelQueries(): Promise<void> {
  if (!hasConnection) return;
  stopping.abort(new SluiceError("unavailable", "Its process lost touch with the one that started it."));
  await Promise.race([performing?.catch(() => undefined), sleep(CANCEL_MS)]);
}

await serveParent<Work, void, ChildNote>(async (work, tellParent) => {
  process.env.TMPDIR = process.env.TEMP = work.scratch;
  // A runner that is frozen cannot kill this, and another will take the task.
  const silence = setTimeout(() => cancelQueries().finally(() => process.kill(process.pid, "SIGKILL")), work.leaseMs);
  let last: Promise<Reply> = Promise.resolve({});
  function tell(note: ChildNote): Promise<Reply> {
    hasConnection ||= note.type === "connection";
    last = last.then(() => tellParent(note) as Promise<Reply>).finally(() => silence.refresh());
    return last;
  }

  let progress = {};
  const heartbeat = setTimeout(
    () => tell({ type: "heartbeat", ...progress }).then(() => heartbeat.refresh()),
    HEARTBEAT_MS,
  );
  performing = perform(work, tell, (doing, share) => (progress = { doing, share }), stopping.signal);
  await performing.catch((error: unknown) => {
    // A refusal by the operating system names its file and cause.
    throw error instanceof Error && "syscall" in error ? new SluiceError("invalid", `${error.message}.`) : error;
  });
}, cancelQueries);
