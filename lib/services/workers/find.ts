import type { Actor } from "@/lib/model/actor";
import { SluiceError } from "@/lib/model/errors";
import type { OneWorker } from "@/lib/model/views/workers";
import type { Runner } from "@/lib/platform/generated/sqlite/client";
import { db } from "@/lib/platform/store/current";
import { authorise } from "@/lib/services/authorise";

/** Authorises, and gives the worker that is calling. A token for one environment cannot speak for another's. */
export async function findWorker(actor: Actor, { worker: id }: OneWorker): Promise<Runner> {
  authorise(actor, "worker");
  const where = { id, kind: "worker", environment: actor.confined ? actor.environment : null };
  const worker = await db().prisma.runner.findFirst({ where });
  if (!worker) throw new SluiceError("not_found", "There is no such worker. It is known once it has asked for work.");
  return worker;
}
