// A worker's one waiting call: it says that it is alive, and is given work.
import type { Actor } from "@/lib/model/actor";
import { DONE, type Done } from "@/lib/model/views/common";
import type { OneWorker, Orders, Poll } from "@/lib/model/views/workers";
import { untilWoken, wakeJob } from "@/lib/platform/wake";
import { authorise } from "@/lib/services/authorise";
import { endAttempt } from "@/lib/services/schedule/finish";
import { claimTask, findLeases } from "@/lib/services/schedule/leases";
import { readRunLimits } from "@/lib/services/schedule/limits";
import { DISPATCH } from "@/lib/services/schedule/queue";
import { type Card, checkIn, checkOut } from "@/lib/services/schedule/runners";
import { findOpenRequests } from "./file-requests";
import { findWorker } from "./find";

/** What is queued through another server wakes nothing here. */
const LOOK_AGAIN_MS = 500;

function cardOf(actor: Actor, { worker, name, version, folders, concurrency }: Poll): Card {
  const token = { environment: actor.confined ? actor.environment : null, token: actor.name };
  return { id: worker, kind: "worker", name, version, folders: JSON.stringify(folders), concurrency, ...token };
}

async function handBack(where: Parameters<typeof findLeases>[0]): Promise<void> {
  for (const held of await findLeases(where)) {
    await endAttempt(held, { type: "handedBack" });
    wakeJob(DISPATCH);
  }
}

/** One task at a time, so that idle workers share a burst. */
export async function pollForWork(actor: Actor, input: Poll, request: Request): Promise<Orders> {
  authorise(actor, "worker");
  const card = cardOf(actor, input);
  await checkIn(card);
  await findWorker(actor, input);
  // Claimed for it in an answer that never arrived.
  await handBack({ runnerId: card.id, begun: false, lease: { notIn: input.holding } });
  const deadline = performance.now() + input.wait * 1000;
  for (;;) {
    const woken = untilWoken(DISPATCH, Math.min(LOOK_AGAIN_MS, deadline - performance.now()));
    const task = request.signal.aborted ? undefined : await claimTask(card);
    const requests = await findOpenRequests(card.id);
    if (task || requests.length > 0 || request.signal.aborted || performance.now() >= deadline) {
      const held = (await findLeases({ runnerId: card.id })).map(({ lease }) => lease);
      return { tasks: task ? [task] : [], held, requests, leaseMs: readRunLimits().leaseMs };
    }
    await woken;
  }
}

/** Marked first, so that a call of its own that is still waiting claims nothing more. */
export async function leave(actor: Actor, input: OneWorker): Promise<Done> {
  const { id } = await findWorker(actor, input);
  await checkOut(id);
  await handBack({ runnerId: id });
  return DONE;
}
