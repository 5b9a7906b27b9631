// Reads contracts' files for servers that cannot.
import { removeAbandonedTaskFiles } from "@/lib/jobs/tasks/attempt";
import type { Desk } from "@/lib/jobs/tasks/desk";
import { isSluiceError } from "@/lib/model/errors";
import { storable } from "@/lib/model/fields";
import { LIMITS } from "@/lib/model/limits";
import type { FileRequest, Reading, RegisteredFile, WorkerFiles } from "@/lib/model/views/workers";
import { parseRegistered, readChangedText, readToRegister } from "@/lib/platform/registered-file";

/** Calls an endpoint under this worker's own path. */
export type CallOwn = <Answer>(method: "GET" | "POST", rest: string, body?: object) => Promise<Answer>;

function readingOf(read: () => string | undefined): Reading {
  try {
    return { text: read() };
  } catch (error) {
    if (!isSluiceError(error)) throw error;
    return { problem: storable(error.message.slice(0, LIMITS.textLength)) };
  }
}

/** A text that the server refuses, say for its size, must still end in an answer. */
async function send(callOwn: CallOwn, rest: string, about: object, reading: Reading): Promise<void> {
  await callOwn("POST", rest, { ...about, ...reading }).catch((error: unknown) => {
    if (!isSluiceError(error) || !/^(invalid|too_large)$/.test(error.code)) throw error;
    return callOwn("POST", rest, { ...about, problem: error.message });
  });
}

/** Only a valid contract leaves this machine. */
export function answerRequest(callOwn: CallOwn, request: FileRequest): Promise<void> {
  const reading = readingOf(() => readToRegister(request).text);
  return send(callOwn, `/requests/${request.id}`, {}, reading);
}

function readEdit(registered: RegisteredFile): string | undefined {
  const text = readChangedText(registered);
  return text === undefined ? undefined : parseRegistered(registered, text, registered.names).text;
}

export async function followFiles(callOwn: CallOwn, desk: Desk): Promise<void> {
  const list = (): Promise<WorkerFiles> => callOwn("GET", "/files");
  for (const registered of (await list()).files) {
    const { datasetId, file, problem } = registered;
    const reading = readingOf(() => readEdit(registered));
    if (reading.text !== undefined || (reading.problem ?? null) !== problem)
      await send(callOwn, "/files", { datasetId, file }, reading);
  }
  await removeAbandonedTaskFiles(desk, async () => (await list()).leases);
}
