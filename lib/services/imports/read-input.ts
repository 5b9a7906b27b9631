import { readDocuments } from "@/lib/importers/documents";
import { parseLineageEvents } from "@/lib/importers/openlineage/read";
import { type ImportContext, parseInput } from "@/lib/importers/parse-input";
import { parseRunsRequest } from "@/lib/importers/run-records";
import type { ParsedInput } from "@/lib/model/report";
import { decodeText } from "@/lib/platform/body";

export const READERS = {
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

export async function readInput(kind: InputKind, bytes: Uint8Array, context: ImportContext): Promise<ParsedInput> {
  return READERS[kind](decodeText(bytes), context);
}
