// Registering a file that only a worker can read. The question goes through the store, as the worker may be calling
// another server.
import { randomUUID } from "node:crypto";
import type { Actor } from "@/lib/model/actor";
import { SluiceError } from "@/lib/model/errors";
import { DONE, type Done } from "@/lib/model/views/common";
import type { FileAnswer, FileRequest } from "@/lib/model/views/workers";
import type { Runner } from "@/lib/platform/generated/sqlite/client";
import { db } from "@/lib/platform/store/current";
import { untilWoken, wakeJob } from "@/lib/platform/wake";
import { DISPATCH } from "@/lib/services/schedule/queue";
import { findWorker } from "./find";

const PATIENCE_MS = 15_000;
const LOOK_AGAIN_MS = 200;

export async function askWorkerForFile(worker: Runner, wanted: Omit<FileRequest, "id">): Promise<string> {
  const { fileRequest } = db().prisma;
  const [id, askedAt] = [randomUUID(), Date.now()];
  await fileRequest.create({ data: { id, askedAt, runnerId: worker.id, ...wanted } });
  wakeJob(DISPATCH);
  try {
    for (const deadline = performance.now() + PATIENCE_MS; performance.now() < deadline; ) {
      await untilWoken(id, LOOK_AGAIN_MS);
      const { text = null, problem } = (await fileRequest.findUnique({ where: { id } })) ?? {};
      if (problem) throw new SluiceError("invalid", `On the worker ${worker.name}: ${problem}`);
      if (text !== null) return text;
    }
    throw new SluiceError("unavailable", `The worker ${worker.name} did not answer when asked for ${wanted.file}.`);
  } finally {
    // Also those of a server that was killed while it waited.
    await fileRequest.deleteMany({ where: { OR: [{ id }, { askedAt: { lt: askedAt - 2 * PATIENCE_MS } }] } });
  }
}

export function findOpenRequests(runnerId: string): Promise<FileRequest[]> {
  return db().prisma.fileRequest.findMany({
    where: { runnerId, text: null, problem: null, askedAt: { gt: Date.now() - PATIENCE_MS } },
    select: { id: true, file: true, table: true, version: true },
  });
}

export async function answerFileRequest(actor: Actor, input: FileAnswer): Promise<Done> {
  const { id, text, problem } = input;
  const where = { id, runnerId: (await findWorker(actor, input)).id };
  await db().prisma.fileRequest.updateMany({ where, data: { text, problem } });
  wakeJob(id);
  return DONE;
}
