// A worker's life: ask for work, run it, and hand back what is unfinished. It never opens the store.
import { setTimeout as sleep } from "node:timers/promises";
import { Attempts } from "@/lib/jobs/tasks/attempts";
import { CANCEL_MS } from "@/lib/jobs/tasks/desk";
import { isSluiceError } from "@/lib/model/errors";
import type { Orders, WorkerCard } from "@/lib/model/views/workers";
import { deskAt } from "./desk";
import { answerRequest, type CallOwn, followFiles } from "./files";
import { say } from "./say";
import type { Servers } from "./servers";

/** Short, since a server that is stopping waits for its open calls. */
const WAIT_MS = 2000;
const GOODBYE_MS = 3000;
/** Until the server has said. */
const USUAL_LEASE_MS = 30_000;

export async function work(servers: Servers, { worker, ...card }: WorkerCard, signal: AbortSignal): Promise<void> {
  const home = `/api/v1/workers/${worker}`;
  const desk = deskAt(servers);
  const attempts = new Attempts(desk);
  let leaseMs = USUAL_LEASE_MS;
  const callOwn: CallOwn = (method, rest, body) =>
    servers.call({ method, path: home + rest, body }, { tryMs: leaseMs / 3 + WAIT_MS, totalMs: Infinity, signal });

  function report(error: unknown): void {
    if (signal.aborted) return;
    if (!isSluiceError(error) && !(error instanceof Error && "syscall" in error)) throw error;
    say(`Its contracts' files could not be followed. ${error.message}`);
  }

  async function follow(): Promise<void> {
    while (!signal.aborted) {
      await followFiles(callOwn, desk).catch(report);
      await sleep(Math.min(leaseMs, USUAL_LEASE_MS) / 2, undefined, { signal }).catch(report);
    }
  }

  let following: Promise<void> | undefined;
  try {
    for (;;) {
      // A call must end well within the lease, since it is also the sign that this worker is up.
      const wait = following ? Math.min(WAIT_MS, leaseMs / 4) / 1000 : 0;
      const orders = await callOwn<Orders>("POST", "/poll", { ...card, holding: attempts.leases, wait });
      leaseMs = orders.leaseMs;
      following ??= follow();
      // A child that is frozen sends no heartbeat, and so would never learn it.
      attempts.keepOnly(orders.held);
      for (const task of orders.tasks) {
        say(`${task.dataset}: running ${task.file}.`);
        attempts.start(task);
      }
      for (const request of orders.requests) await answerRequest(callOwn, request);
    }
  } catch (error) {
    if (!signal.aborted) throw error;
  } finally {
    // With no server to hear it, the leases run out by themselves.
    await Promise.race([attempts.stop(), sleep(CANCEL_MS + GOODBYE_MS, undefined, { ref: false })]);
    const goodbye = { tryMs: GOODBYE_MS / 2, totalMs: GOODBYE_MS };
    if (following) await servers.call({ method: "DELETE", path: home }, goodbye).catch(() => undefined);
  }
}
