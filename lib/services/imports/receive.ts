import { randomUUID } from "node:crypto";
import { appendFile, mkdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { Writable } from "node:stream";
import type { Actor } from "@/lib/model/actor";
import { isSluiceError, SluiceError } from "@/lib/model/errors";
import type { ImportHints } from "@/lib/model/import-hints";
import { LIMITS } from "@/lib/model/limits";
import type { InEnvironment } from "@/lib/model/views/common";
import type { ImportAccount, ImportInput } from "@/lib/model/views/imports";
import { pipeBody } from "@/lib/platform/body";
import { scratchRoot } from "@/lib/platform/scratch";
import { authoriseIn } from "@/lib/services/authorise";
import { readLookups } from "@/lib/services/ingest/lookups";
import { recordInput } from "@/lib/services/ingest/record";
import { sliceInput } from "@/lib/services/ingest/slices";
import { INPUT_FILE, parseApart } from "./parse-apart";
import { type InputKind, isGzip, isParquet, readInput } from "./read-input";

/** Gives a small body as bytes. A large one, or one that may unpack to be large, is left in `folder`. */
async function spool(request: Request, limit: number, folder: string): Promise<Buffer | undefined> {
  let held: Buffer[] = [];
  let heldBytes = 0;
  let onDisk = false;
  async function spill(): Promise<void> {
    await mkdir(folder, { recursive: true, mode: 0o700 });
    await appendFile(join(folder, INPUT_FILE), Buffer.concat(held));
    [held, heldBytes, onDisk] = [[], 0, true];
  }
  const sink = new Writable({
    write(chunk: Buffer, _encoding, done): void {
      held.push(chunk);
      heldBytes += chunk.length;
      if (heldBytes > LIMITS.inlineParseBytes) spill().then(() => done(), done);
      else done();
    },
  });
  await pipeBody(request, limit, sink);
  const bytes = Buffer.concat(held);
  if (!onDisk && !isGzip(bytes) && !isParquet(bytes)) return bytes;
  await spill();
  return undefined;
}

/** Takes a request's body in through the one door. */
export async function receive(
  actor: Actor,
  kind: InputKind,
  input: InEnvironment,
  request: Request,
  hints: ImportHints = {},
): Promise<ImportAccount> {
  const environment = authoriseIn(actor, "ingest", input.environment);
  if (request.headers.get("content-type")?.startsWith("multipart/")) {
    throw new SluiceError("invalid", "Send the file itself as the body, not a form: curl --data-binary @FILE.");
  }
  const context = { hints, lookup: (keys: string[]) => readLookups(environment, keys) };
  const folder = join(scratchRoot(), randomUUID());
  try {
    const bytes = await spool(request, kind === "file" ? LIMITS.uploadBytes : LIMITS.requestBytes, folder);
    const sliced = bytes ? sliceInput(await readInput(kind, bytes, context)) : await parseApart(kind, folder, context);
    return await recordInput(actor, sliced, { environment });
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

export function importFile(
  actor: Actor,
  { name, environment, ...hints }: ImportInput,
  request: Request,
): Promise<ImportAccount> {
  return receive(actor, "file", { environment }, request, hints).catch((error: unknown) => {
    throw isSluiceError(error) ? new SluiceError(error.code, `${name}: ${error.message}`, error.needs) : error;
  });
}
