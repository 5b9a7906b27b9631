// Heavy or untrusted work runs in a child process, so that it cannot slow a page, and can always be stopped.
import { fork, type Serializable } from "node:child_process";
import { join } from "node:path";
import { isSluiceError, SluiceError } from "@/lib/model/errors";
import { installedPath, setInstallRoot } from "./install";
import { outageOf } from "./outage";

type Message<Note, Answer> =
  { note: Note } | { answer: Answer } | { error: Pick<SluiceError, "code" | "message" | "needs"> };

const STOP = "stop";

export interface ChildOptions<Note> {
  seconds: number;
  /** Of its JavaScript heap. */
  memoryMib: number;
  signal?: AbortSignal;
  /** The error for a child that was killed, by its limits or otherwise. */
  whenKilled: SluiceError;
  /** Asked when the child must stop: how long its `beforeDying` may take. Unless set, it is killed at once. */
  graceMs?(): number;
  /** Hears what the child tells it, and gives the reply. */
  onNote?(note: Note): Promise<unknown> | undefined;
}

/** Runs a program of `lib/jobs/children`, which calls `serveParent`. It is over when the promise settles. */
export function runChild<Answer, Note = never>(
  name: string,
  task: Serializable,
  options: ChildOptions<Note>,
): Promise<Answer> {
  return new Promise((resolve, reject) => {
    const child = fork(installedPath(`dist/${name}.js`), {
      execArgv: [`--max-old-space-size=${options.memoryMib}`],
      // Its crash report could quote the data.
      stdio: ["ignore", "ignore", "ignore", "ipc"],
      serialization: "advanced",
    });
    let settle: (() => void) | undefined;
    const timers = [setTimeout(() => fail(options.whenKilled), options.seconds * 1000)];
    function fail(error: unknown): void {
      settle ??= () => reject(error);
      const graceMs = options.graceMs?.() ?? 0;
      if (graceMs === 0) child.kill("SIGKILL");
      else if (child.connected) {
        child.send(STOP);
        timers.push(setTimeout(() => child.kill("SIGKILL"), graceMs));
      }
    }
    const abort = (): void => fail(options.signal?.reason);
    options.signal?.addEventListener("abort", abort);
    child.on("message", (message: Message<Note, Answer>) => {
      if (settle) return;
      if ("note" in message)
        Promise.resolve(options.onNote?.(message.note)).then((reply) => child.send({ reply }), fail);
      else if ("error" in message)
        fail(new SluiceError(message.error.code, message.error.message, message.error.needs));
      else settle ??= () => resolve(message.answer);
    });
    child.on("error", (error) => child.pid === undefined && reject(error));
    child.on("close", (code, signal) => {
      for (const timer of timers) clearTimeout(timer);
      options.signal?.removeEventListener("abort", abort);
      if (settle) settle();
      else reject(signal ? options.whenKilled : new Error(`${name} exited with ${code}`));
    });
    child.send(task);
    if (options.signal?.aborted) abort();
  });
}

/**
 * The child's side. `tell` sends a note and gives the parent's reply; wait for one before sending the next.
 * `beforeDying` runs when the parent stops it or goes away, and must end soon.
 */
export async function serveParent<Task, Answer, Note = never>(
  work: (task: Task, tell: (note: Note) => Promise<unknown>) => Promise<Answer>,
  beforeDying?: () => Promise<void>,
): Promise<void> {
  // The program is in dist/, and the working folder may be anywhere.
  setInstallRoot(join(process.argv[1] as string, "../.."));
  // Exiting would wait for a query that may never end, and an orphan must not go on to publish.
  const die = (): void => void process.kill(process.pid, "SIGKILL");
  const stop = (): void => (beforeDying ? void beforeDying().finally(die) : die());
  process.on("disconnect", stop).on("message", (message) => message === STOP && stop());
  const next = <Value>(): Promise<Value> =>
    new Promise((resolve) => process.once("message", (value) => value !== STOP && resolve(value as Value)));
  async function tell(note: Note): Promise<unknown> {
    // With a callback, a parent that has gone is no error.
    process.send?.({ note }, () => undefined);
    return (await next<{ reply: unknown }>()).reply;
  }
  const last = await work(await next<Task>(), tell).then(
    (answer) => ({ answer }),
    (error: unknown) => {
      const known = isSluiceError(error) ? error : outageOf(error);
      if (!known) throw error;
      return { error: { code: known.code, message: known.message, needs: known.needs } };
    },
  );
  process.send?.(last, die);
}
