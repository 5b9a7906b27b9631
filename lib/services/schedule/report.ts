// What a running task sends in. It goes through the services behind the API's own endpoints.
import { parseRunsRequest } from "@/lib/importers/run-records";
import type { Actor } from "@/lib/model/actor";
import { parseOrExplain } from "@/lib/model/errors";
import { SentProfile } from "@/lib/model/profile/schema";
import { type TaskRun, withRun } from "@/lib/model/task";
import { SentContract } from "@/lib/model/views/contract";
import { db } from "@/lib/platform/store/current";
import { SYSTEM } from "@/lib/services/authorise";
import { recordContract } from "@/lib/services/contracts/record";
import { recordInput } from "@/lib/services/ingest/record";
import { sliceInput } from "@/lib/services/ingest/slices";
import { recordProfile } from "@/lib/services/profiles/record";
import { runsOf } from "./describe";
import { type Lease, leaseLost, renewLease } from "./leases";

export function runnerIn(environment: string): Actor {
  return { ...SYSTEM, role: "ingest", environment, confined: true };
}

export const DOORS = {
  contracts: (actor: Actor, body: string) => recordContract(actor, parseOrExplain(SentContract, JSON.parse(body))),
  runs: (actor: Actor, body: string) => recordInput(actor, sliceInput(parseRunsRequest(body)), {}),
  profiles: (actor: Actor, body: string) => recordProfile(actor, parseOrExplain(SentProfile, JSON.parse(body))),
};

/** Kept on the task, so that a bad delivery still counts in its outcome when a later attempt ends it. */
export async function noteRun(held: Lease, run: TaskRun): Promise<void> {
  const task = await db().prisma.task.findFirst({ where: { id: held.id, lease: held.lease } });
  if (!task) throw leaseLost();
  await renewLease(held, { runs: JSON.stringify(withRun(runsOf(task), run)) });
}
