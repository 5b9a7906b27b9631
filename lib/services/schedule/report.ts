// What a running task sends in. It goes through the services behind the API's own endpoints.
import { parseRunsRequest } from "@/lib/importers/run-records";
import type { Actor } from "@/lib/model/actor";
import { parseOrExplain, SluiceError } from "@/lib/model/errors";
import { storable } from "@/lib/model/fields";
import { LIMITS } from "@/lib/model/limits";
import { SentMark } from "@/lib/model/marks";
import { SentProfile } from "@/lib/model/profile/schema";
import { replyOf, withRun } from "@/lib/model/task";
import type { Lease, Note, Reply, TaskRun } from "@/lib/model/task-protocol";
import { SentContract } from "@/lib/model/views/contract";
import { db } from "@/lib/platform/store/current";
import { sql } from "@/lib/platform/store/statement";
import { SYSTEM } from "@/lib/services/authorise";
import { recordContract } from "@/lib/services/contracts/record";
import { recordInput } from "@/lib/services/ingest/record";
import { sliceInput } from "@/lib/services/ingest/slices";
import { readMark } from "@/lib/services/marks/read";
import { recordMark } from "@/lib/services/marks/record";
import { recordProfile } from "@/lib/services/profiles/record";
import { receiveTableRows } from "@/lib/services/quarantine/tables/receive";
import { runsOf } from "./describe";
import { leaseLost, renewLease } from "./leases";

export function runnerIn(environment: string): Actor {
  return { ...SYSTEM, role: "ingest", environment, confined: true };
}

function jsonOf(body: string): unknown {
  try {
    return JSON.parse(body);
  } catch {
    throw new SluiceError("invalid", "The body is not valid JSON.");
  }
}

export const DOORS: Record<string, (actor: Actor, body: string) => Promise<unknown>> = {
  contracts: (actor, body) => recordContract(actor, parseOrExplain(SentContract, jsonOf(body))),
  runs: (actor, body) => recordInput(actor, sliceInput(parseRunsRequest(body)), {}),
  profiles: (actor, body) => recordProfile(actor, parseOrExplain(SentProfile, jsonOf(body))),
  "quarantine/tables": (actor, body) => receiveTableRows(actor, undefined, () => jsonOf(body)),
  marks: (actor, body) => recordMark(actor, parseOrExplain(SentMark, jsonOf(body))),
};

/** Kept on the task, so that a bad delivery still counts in its outcome when a later attempt ends it. */
export async function noteRun(held: Lease, run: TaskRun): Promise<void> {
  const task = await db().prisma.task.findFirst({ where: { id: held.id, lease: held.lease } });
  if (!task) throw leaseLost();
  await renewLease(held, { runs: JSON.stringify(withRun(runsOf(task), run)) });
}

async function answer(held: Lease, note: Extract<Note, { type: "post" | "mark" }>): Promise<Reply> {
  await renewLease(held);
  const [dataset] = await db().query<{ name: string; environment: string }>(sql`
    SELECT d.name, d.environment FROM "Task" t CROSS JOIN "Dataset" d WHERE t.id = ${held.id} AND d.id = t."datasetId"`);
  if (!dataset) throw leaseLost();
  const actor = runnerIn(dataset.environment);
  if (note.type === "mark") return replyOf(readMark(actor, { dataset: dataset.name, key: note.key }));
  const door = Object.hasOwn(DOORS, note.door) && DOORS[note.door];
  if (!door) throw new SluiceError("invalid", `door: must be one of ${Object.keys(DOORS).join(", ")}.`);
  return replyOf(Promise.resolve().then(() => door(actor, note.body)));
}

/** It throws when the lease is lost. What is merely refused is said in the reply. */
export async function hearNote(held: Lease, note: Note): Promise<Reply> {
  if (note.type === "post" || note.type === "mark") return answer(held, note);
  if (note.type === "begin") await renewLease(held, { begun: true });
  else if (note.type === "reported") await noteRun(held, note.run);
  else {
    const doing = note.doing ? storable(note.doing.slice(0, LIMITS.textLength)) : undefined;
    await renewLease(held, { doing, share: note.share ?? null });
  }
  return {};
}
