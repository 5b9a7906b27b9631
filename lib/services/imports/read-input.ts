import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { readDocuments } from "@/lib/importers/documents";
import { parseLineageEvents } from "@/lib/importers/openlineage/read";
import { type ImportContext, parseInput } from "@/lib/importers/parse-input";
import { parseRunsRequest } from "@/lib/importers/run-records";
import { SluiceError } from "@/lib/model/errors";
import { describeBytes, LIMITS } from "@/lib/model/limits";
import type { ParsedInput } from "@/lib/model/report";
import { decodeText } from "@/lib/platform/body";
import { parquetAsJsonLines } from "./parquet";

const READERS = {
  file: parseInput,
  runs: parseRunsRequest,
  lineage: (text: string): ParsedInput => parseLineageEvents(readDocuments(text).map(({ value }) => value)),
};

/** A file may be of any format. The other two are the bodies of their endpoints. */
export type InputKind = keyof typeof READERS;

export function isParquet(bytes: Uint8Array): boolean {
  return String.fromCharCode(...bytes.subarray(0, 4)) === "PAR1";
}

export function isGzip(bytes: Uint8Array): boolean {
  return bytes[0] === 0x1f && bytes[1] === 0x8b;
}

function gunzip(bytes: Uint8Array): Buffer {
  try {
    return gunzipSync(bytes, { maxOutputLength: LIMITS.uploadBytes });
  } catch (error) {
    if (!(error instanceof RangeError))
      throw new SluiceError("invalid", `It is not whole gzip data: ${(error as Error).message}.`);
    throw new SluiceError("too_large", `It unpacks to over the limit of ${describeBytes(LIMITS.uploadBytes)}.`);
  }
}

export async function readInput(
  kind: InputKind,
  bytes: Uint8Array,
  context: Pick<ImportContext, "lookup">,
): Promise<ParsedInput> {
  return READERS[kind](decodeText(isGzip(bytes) ? gunzip(bytes) : bytes), { hints: {}, ...context });
}

/** For the parser's child process. */
export async function readSpooled(kind: InputKind, path: string, context: ImportContext): Promise<ParsedInput> {
  const bytes = readFileSync(path);
  return isParquet(bytes) ? READERS[kind](await parquetAsJsonLines(path), context) : readInput(kind, bytes, context);
}
