import type { Actor } from "@/lib/model/actor";
import { isSluiceError, SluiceError } from "@/lib/model/errors";
import type { ImportHints } from "@/lib/model/import-hints";
import type { ParsedInput } from "@/lib/model/report";
import type { InEnvironment } from "@/lib/model/views/common";
import type { ImportAccount, ImportInput, LineageReceipt } from "@/lib/model/views/imports";
import { authoriseIn } from "@/lib/services/authorise";
import { readLookups } from "@/lib/services/ingest/lookups";
import { recordInput } from "@/lib/services/ingest/record";
import { sliceInput } from "@/lib/services/ingest/slices";
import { recordTogether } from "@/lib/services/ingest/together";
import { parseApart } from "./parse-apart";
import { type InputKind, readInput } from "./read-input";
import { withSpooled } from "./spool";

/** Takes a request's body in through the one door. `recordSmall` may store one that was parsed in this process. */
async function take<Answer = never>(
  actor: Actor,
  kind: InputKind,
  { environment: named, ...hints }: InEnvironment & ImportHints,
  request: Request,
  recordSmall?: (parsed: ParsedInput, environment: string) => Promise<Answer>,
): Promise<ImportAccount | Answer> {
  const environment = authoriseIn(actor, "ingest", named);
  if (request.headers.get("content-type")?.startsWith("multipart/")) {
    throw new SluiceError("invalid", "Send the file itself as the body, not a form: curl --data-binary @FILE.");
  }
  const context = { hints, lookup: (keys: string[]) => readLookups(environment, keys) };
  return withSpooled(request, kind, hints, async (spooled) => {
    if ("folder" in spooled)
      return recordInput(actor, await parseApart(kind, spooled.folder, context), { environment });
    const parsed = await readInput(kind, spooled.bytes, context);
    return recordSmall?.(parsed, environment) ?? recordInput(actor, sliceInput(parsed), { environment });
  });
}

export function receiveRuns(actor: Actor, input: InEnvironment, request: Request): Promise<ImportAccount> {
  return take(actor, "runs", input, request);
}

export async function receiveLineage(actor: Actor, input: InEnvironment, request: Request): Promise<LineageReceipt> {
  const { skipped, notes } = await take(actor, "lineage", input, request, async (parsed, environment) => ({
    skipped: parsed.skipped,
    notes: [...parsed.notes, ...(await recordTogether(actor, environment, parsed))],
  }));
  return { skipped, notes };
}

export function importFile(actor: Actor, { name, ...input }: ImportInput, request: Request): Promise<ImportAccount> {
  return take(actor, "file", input, request).catch((error: unknown) => {
    if (isSluiceError(error)) error.message = `${name}: ${error.message}`;
    throw error;
  });
}
