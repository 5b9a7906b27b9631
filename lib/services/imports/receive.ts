import type { Actor } from "@/lib/model/actor";
import { isSluiceError, SluiceError } from "@/lib/model/errors";
import type { ImportHints } from "@/lib/model/import-hints";
import type { InEnvironment } from "@/lib/model/views/common";
import type { ImportAccount, ImportInput } from "@/lib/model/views/imports";
import { authoriseIn } from "@/lib/services/authorise";
import { readLookups } from "@/lib/services/ingest/lookups";
import { recordInput } from "@/lib/services/ingest/record";
import { sliceInput } from "@/lib/services/ingest/slices";
import { parseApart } from "./parse-apart";
import { type InputKind, readInput } from "./read-input";
import { withSpooled } from "./spool";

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
  return withSpooled(request, kind, hints, async (spooled) => {
    const sliced =
      "bytes" in spooled
        ? sliceInput(await readInput(kind, spooled.bytes, context))
        : await parseApart(kind, spooled.folder, context);
    return recordInput(actor, sliced, { environment });
  });
}

export function importFile(
  actor: Actor,
  { name, environment, ...hints }: ImportInput,
  request: Request,
): Promise<ImportAccount> {
  return receive(actor, "file", { environment }, request, hints).catch((error: unknown) => {
    if (isSluiceError(error)) error.message = `${name}: ${error.message}`;
    throw error;
  });
}
