import type { ParsedInput } from "@/lib/model/report";
import { invalid, isObject, readDocuments } from "./documents";
import type { Format, ImportContext } from "./format";
import { runRecords } from "./run-records";

export type { ImportContext };

const FORMATS: Format[] = [runRecords];

/** Reads a file of any supported format, which it recognises from the content. */
export async function parseInput(text: string, context: ImportContext): Promise<ParsedInput> {
  const documents = readDocuments(text);
  const first = [documents[0]?.value].flat()[0];
  const format = isObject(first) ? FORMATS.find((candidate) => candidate.recognises(first)) : undefined;
  if (!format) throw invalid("", "the format is not recognised");
  return format.read(documents, context);
}
