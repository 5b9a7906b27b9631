// The child process that parses a large upload. See `parseApart`.
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { isSluiceError } from "@/lib/model/errors";
import { INPUT_FILE, type ParserMessage, sliceFile } from "@/lib/services/imports/parse-apart";
import { type InputKind, readInput } from "@/lib/services/imports/read-input";
import { sliceInput } from "@/lib/services/ingest/slices";

const [kind, folder] = process.argv.slice(2) as [InputKind, string];

async function lookup(keys: string[]): Promise<Map<string, unknown>> {
  process.send?.({ lookup: keys } satisfies ParserMessage);
  return (await once(process, "message"))[0];
}

async function parse(): Promise<ParserMessage> {
  try {
    const { summary, slices } = sliceInput(await readInput(kind, readFileSync(join(folder, INPUT_FILE)), { lookup }));
    for (const [index, slice] of slices.entries()) writeFileSync(sliceFile(folder, index), JSON.stringify(slice));
    return { summary };
  } catch (error) {
    if (!isSluiceError(error)) throw error;
    return { error: { code: error.code, message: error.message } };
  }
}

process.send?.(await parse(), () => process.disconnect());
