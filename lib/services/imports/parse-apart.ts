import { readFile } from "node:fs/promises";
import { join } from "node:path";
import type { ImportContext } from "@/lib/importers/parse-input";
import { SluiceError } from "@/lib/model/errors";
import type { ImportHints } from "@/lib/model/import-hints";
import { LIMITS } from "@/lib/model/limits";
import type { Batch } from "@/lib/model/report";
import { runChild } from "@/lib/platform/child";
import type { SlicedInput } from "@/lib/services/ingest/record";
import type { Summary } from "@/lib/services/ingest/slices";
import type { InputKind } from "./read-input";

export interface ParserTask {
  kind: InputKind;
  folder: string;
  hints: ImportHints;
}

/** The parser reads this file in the folder it is given, and writes one file for each slice beside it. */
export const INPUT_FILE = "input";

export function sliceFile(folder: string, index: number): string {
  return join(folder, `${index}.json`);
}

function runParser(kind: InputKind, folder: string, context: ImportContext): Promise<Summary> {
  const { parseSeconds: seconds, parseMemoryMib: memoryMib } = LIMITS;
  const limits = `${seconds} seconds and ${memoryMib} MiB of memory`;
  return runChild<Summary, string[]>("parse-upload", { kind, folder, hints: context.hints } satisfies ParserTask, {
    seconds,
    memoryMib,
    whenKilled: new SluiceError("too_large", `It could not be read within ${limits}. Send it in smaller pieces.`),
    onNote: (keys) => context.lookup(keys),
  });
}

/** One at a time, so that the memory limit holds for the server as a whole. */
let lastParse: Promise<unknown> = Promise.resolve();

/** Parses a large input in a child process, and gives its slices from disk. */
export async function parseApart(kind: InputKind, folder: string, context: ImportContext): Promise<SlicedInput> {
  const parsing = lastParse.then(() => runParser(kind, folder, context));
  lastParse = parsing.catch(() => undefined);
  const summary = await parsing;
  async function* slices(): AsyncIterator<Batch> {
    for (let index = 0; index < summary.slices; index++)
      yield JSON.parse(await readFile(sliceFile(folder, index), "utf8"));
  }
  return { summary, slices: { [Symbol.asyncIterator]: slices } };
}
