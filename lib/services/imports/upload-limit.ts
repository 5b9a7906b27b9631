// How large an upload may be, which its first bytes decide.
import { tryJson } from "@/lib/importers/documents";
import type { Format } from "@/lib/importers/format";
import { formatOf } from "@/lib/importers/parse-input";
import { SluiceError } from "@/lib/model/errors";
import type { ImportHints } from "@/lib/model/import-hints";
import { describeBytes, LIMITS } from "@/lib/model/limits";
import type { InputKind } from "./read-input";

export const BLOCK_BYTES = 1024 * 1024;

/** The format of a file that starts so, if it is JSON lines that can be read one at a time. */
export function formatOfLines(kind: InputKind, head: Buffer, hints: ImportHints): Format | undefined {
  const firstLine = /^\s*(\{[^\n]*)\n/.exec(head.toString("utf8", 0, BLOCK_BYTES))?.[1];
  const format = kind === "file" && firstLine ? formatOf(tryJson(firstLine), hints) : undefined;
  return format?.readLines && format;
}

export function limitOf(kind: InputKind, head: Buffer, hints: ImportHints): number {
  if (kind !== "file") return LIMITS.requestBytes;
  return formatOfLines(kind, head, hints) ? LIMITS.uploadBytes : LIMITS.wholeFileBytes;
}

export function tooLarge(subject: string, limit: number): SluiceError {
  const orLines = `, or as JSON lines, which may be ${describeBytes(LIMITS.uploadBytes)} for events, run records and Databricks' system tables`;
  const advice = `Send it in smaller pieces${limit === LIMITS.wholeFileBytes ? orLines : ""}.`;
  return new SluiceError("too_large", `${subject} over the limit of ${describeBytes(limit)}. ${advice}`);
}
