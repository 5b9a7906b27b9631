import { fork } from "node:child_process";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import type { ImportContext } from "@/lib/importers/parse-input";
import { type ErrorCode, SluiceError } from "@/lib/model/errors";
import { LIMITS } from "@/lib/model/limits";
import type { Batch } from "@/lib/model/report";
import { installedPath } from "@/lib/platform/install";
import type { SlicedInput } from "@/lib/services/ingest/record";
import type { Summary } from "@/lib/services/ingest/slices";
import type { InputKind } from "./read-input";

export type ParserMessage =
  { lookup: string[] } | { summary: Summary } | { error: { code: ErrorCode; message: string } };

/** The parser reads this file in the folder it is given, and writes one file for each slice beside it. */
export const INPUT_FILE = "input";

export function sliceFile(folder: string, index: number): string {
  return join(folder, `${index}.json`);
}

function runParser(kind: InputKind, folder: string, context: ImportContext): Promise<Summary> {
  return new Promise((resolve, reject) => {
    const child = fork(installedPath("dist/parse-upload.js"), [kind, folder], {
      execArgv: [`--max-old-space-size=${LIMITS.parseMemoryMib}`],
      // Its crash report could quote the file.
      stdio: ["ignore", "ignore", "ignore", "ipc"],
      serialization: "advanced",
      timeout: LIMITS.parseSeconds * 1000,
      killSignal: "SIGKILL",
    });
    child.on("message", (message: ParserMessage) => {
      if ("summary" in message) resolve(message.summary);
      else if ("error" in message) reject(new SluiceError(message.error.code, message.error.message));
      else context.lookup(message.lookup).then((found) => child.send(found), reject);
    });
    child.on("error", reject);
    child.on("close", (code, signal) => {
      const limits = `${LIMITS.parseSeconds} seconds and ${LIMITS.parseMemoryMib} MiB of memory`;
      if (signal)
        reject(new SluiceError("too_large", `It could not be read within ${limits}. Send it in smaller pieces.`));
      else reject(new Error(`The parser exited with ${code}`));
    });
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
