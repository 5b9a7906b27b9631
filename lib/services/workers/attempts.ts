// A worker's word on the task that it holds. The lease, which only it was given, is what entitles it.
import type { Actor } from "@/lib/model/actor";
import { parseOrExplain } from "@/lib/model/errors";
import { LIMITS } from "@/lib/model/limits";
import { type Lease, Note, type Reply } from "@/lib/model/task-protocol";
import { DONE, type Done } from "@/lib/model/views/common";
import type { AttemptEnd } from "@/lib/model/views/workers";
import { readJsonObject } from "@/lib/platform/body";
import { wakeJob } from "@/lib/platform/wake";
import { authorise } from "@/lib/services/authorise";
import { endAttempt } from "@/lib/services/schedule/finish";
import { DISPATCH } from "@/lib/services/schedule/queue";
import { hearNote } from "@/lib/services/schedule/report";

export async function receiveNote(actor: Actor, held: Lease, request: Request): Promise<Reply> {
  authorise(actor, "worker");
  return hearNote(held, parseOrExplain(Note, await readJsonObject(request, LIMITS.requestBytes)));
}

export async function receiveEnding(actor: Actor, { id, lease, ...ending }: AttemptEnd): Promise<Done> {
  authorise(actor, "worker");
  await endAttempt({ id, lease }, ending);
  wakeJob(DISPATCH);
  return DONE;
}
