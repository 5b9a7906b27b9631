// Runs one task. See `runAttempt`.
import { perform } from "@/lib/jobs/tasks/perform";
import type { Note, Reply, Work } from "@/lib/jobs/tasks/protocol";
import { SluiceError } from "@/lib/model/errors";
import { serveParent } from "@/lib/platform/child";
import { LEASE_MS } from "@/lib/services/schedule/limits";

const HEARTBEAT_MS = 500;

// Ctrl-C and service managers signal the whole group. The server hands the task back first, and then kills this.
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => {});

await serveParent<Work, void, Note>(async (work, tellParent) => {
  process.env.TMPDIR = process.env.TEMP = work.scratch;
  // A server that is frozen cannot kill this, and another will take the task.
  const silence = setTimeout(() => process.kill(process.pid, "SIGKILL"), LEASE_MS);
  let last: Promise<Reply> = Promise.resolve(undefined);
  function tell(note: Note): Promise<Reply> {
    last = last.then(() => tellParent(note) as Promise<Reply>).finally(() => silence.refresh());
    return last;
  }

  let progress = {};
  const heartbeat = setTimeout(
    () => tell({ type: "heartbeat", ...progress }).then(() => heartbeat.refresh()),
    HEARTBEAT_MS,
  );
  await perform(work, tell, (doing, share) => (progress = { doing, share })).catch((error: unknown) => {
    // A refusal by the operating system names its file and cause.
    throw error instanceof Error && "syscall" in error ? new SluiceError("invalid", `${error.message}.`) : error;
  });
});
