// The options of `sluice diff`, checked before any table is read.

import { accessSync, constants, statSync } from "node:fs";
import { dirname, resolve } from "node:path";
import type { LimitOptions } from "@/cli/check/limits";
import type { ReadingOptions } from "@/cli/reading";
import { SluiceError } from "@/lib/model/errors";
import { DIFF_LIMITS } from "@/lib/model/limits";

export interface DiffOptions extends LimitOptions, ReadingOptions {
  key?: string[];
  columns?: string[];
  exclude?: string[];
  text?: string[];
  where?: string;
  whereA?: string;
  whereB?: string;
  tolerance?: string[];
  timezone?: string;
  contract?: string;
  dataset?: string;
  examples: string;
  reveal?: boolean;
  json?: boolean;
  markdown?: string;
  report: boolean;
  environment?: string;
}

export const STANDARD_OUTPUT = "-";

export function countOfExamples({ examples }: DiffOptions): number {
  if (/^\d+$/.test(examples) && Number(examples) <= DIFF_LIMITS.examples) return Number(examples);
  throw new SluiceError("invalid", `--examples takes a number from 0 to ${DIFF_LIMITS.examples}.`);
}

function refuseUnwritable(file: string): void {
  const isFolder = (path: string): boolean => statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;
  const folder = dirname(resolve(file));
  // The option is easily put before a table's name by mistake, and would then overwrite it.
  if (/\.([ct]sv|jsonl?|ndjson|gz|parquet|pq|duckdb|d?db|ya?ml)$/i.test(file) || isFolder(file))
    throw new SluiceError("invalid", `--markdown takes the file to write, like report.md, and ${file} is not one.`);
  if (!isFolder(folder)) throw new SluiceError("invalid", `--markdown: there is no folder ${folder}.`);
  accessSync(folder, constants.W_OK);
}

export function vetOutputs({ json, markdown, reveal }: DiffOptions): void {
  if (json && markdown === STANDARD_OUTPUT)
    throw new SluiceError("invalid", "--json and --markdown - would both print. Give --markdown a file.");
  if (markdown !== undefined && markdown !== STANDARD_OUTPUT) refuseUnwritable(markdown);
  if (reveal && (json || markdown === STANDARD_OUTPUT || !process.stdout.isTTY))
    throw new SluiceError(
      "invalid",
      "--reveal shows masked values only in the summary on a terminal, never in a pipe, a log, JSON or a report. To show a column everywhere, list it in a contract and pass --contract.",
    );
}
