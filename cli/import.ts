import { createReadStream } from "node:fs";
import type { Readable } from "node:stream";
import { isSluiceError, SluiceError } from "@/lib/model/errors";
import { importOrder } from "@/lib/model/import-files";
import type { TypedHints } from "@/lib/model/import-hints";
import { withQuery } from "@/lib/model/links";
import type { FileAccount } from "@/lib/model/views/namesakes";
import { call } from "./client/call";
import { connect } from "./client/connect";
import { EXIT } from "./exit";
import { describeOutcome, describeTotal, type Failure, type Outcome } from "./import/describe";
import { expandPath, type FoundFile, inspectFile } from "./import/find-files";
import type { Server } from "./local-server";
import { printProgress } from "./terminal";

interface ImportOptions extends TypedHints {
  environment?: string;
  json?: boolean;
}

function failureOf(error: unknown): Failure {
  if (isSluiceError(error)) return { code: error.code, message: error.message };
  const { syscall, message } = error as NodeJS.ErrnoException;
  if (syscall) return { code: "invalid", message: `It cannot be read: ${message}.` };
  throw error;
}

function findFiles(paths: string[], report: (outcome: Outcome) => void): FoundFile[] {
  const orReport = <Found>(file: string, find: () => Found[]): Found[] => {
    try {
      return find();
    } catch (error) {
      report({ file, error: failureOf(error) });
      return [];
    }
  };
  const files = new Set(paths.flatMap((path) => orReport(path, () => expandPath(path))));
  return importOrder([...files].flatMap((path) => orReport(path, () => [inspectFile(path)])));
}

function send(
  server: Server,
  { path: file, name, isPipe }: FoundFile,
  query: Omit<ImportOptions, "json">,
): Promise<Outcome> {
  const path = withQuery("/api/v1/imports", { name, ...query });
  const upload = (): Readable => createReadStream(file);
  return call<FileAccount>(server, { method: "POST", path, upload, isOnce: isPipe }).then(
    (account) => ({ file, account }),
    (error) => ({ file, error: failureOf(error) }),
  );
}

export async function importFiles(paths: string[], { json, ...query }: ImportOptions): Promise<void> {
  // An unset shell variable must not send a test run's results to production, or to another dataset.
  const [empty] = Object.entries(query).find(([, value]) => value.trim() === "") ?? [];
  if (empty) throw new SluiceError("invalid", `--${empty} is empty.`);
  const server = await connect();
  const outcomes: Outcome[] = [];
  const report = (outcome: Outcome): void => {
    outcomes.push(outcome);
    if (!json) console.log(describeOutcome(outcome));
  };
  const files = findFiles(paths, report);
  for (const [index, file] of files.entries()) {
    printProgress(`Sending ${file.path}${files.length > 1 ? ` (${index + 1} of ${files.length})` : ""}…`);
    report(await send(server, file, query));
  }
  console.log(json ? JSON.stringify({ files: outcomes }, null, 2) : `\n${describeTotal(outcomes, server.url)}`);
  process.exitCode = outcomes.some((outcome) => "error" in outcome) ? EXIT.couldNotTell : EXIT.ok;
}
