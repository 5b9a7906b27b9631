import type { ParsedInput } from "@/lib/model/report";
import { readCsv } from "./csv";
import { dbtArtifact } from "./dbt/read";
import { invalid, isObject, type JsonDocument, readDocuments } from "./documents";
import type { Format, ImportContext } from "./format";
import { lakeflowLog } from "./lakeflow/read";
import { lineageEvents } from "./openlineage/read";
import { runRecords } from "./run-records";
import { identifyUnsupported, unsupported } from "./unsupported";

export type { ImportContext };

const FORMATS: Format[] = [dbtArtifact, lineageEvents, lakeflowLog, runRecords];

function readJson(text: string): JsonDocument[] {
  try {
    return readDocuments(text);
  } catch (error) {
    // Mending the syntax would not help a file that cannot be imported anyway.
    const what = identifyUnsupported(text);
    throw what ? unsupported(what) : error;
  }
}

function readAnyDocuments(text: string): JsonDocument[] {
  if (!/\S/.test(text)) throw invalid("", "the file is empty");
  if (/^\s*[[{]/.test(text)) return readJson(text);
  for (const { csvColumn } of FORMATS) {
    const rows = csvColumn === undefined ? undefined : readCsv(text, csvColumn);
    if (rows) return rows;
  }
  throw unsupported(identifyUnsupported(text));
}

/** Reads a file of any supported format, which it recognises from the content. */
export async function parseInput(text: string, context: ImportContext): Promise<ParsedInput> {
  const documents = readAnyDocuments(text);
  const top = documents.find(({ value }) => !Array.isArray(value) || value.length > 0)?.value;
  if (top === undefined) throw invalid("", "the file holds no records");
  const first: unknown = Array.isArray(top) ? top[0] : top;
  const format = isObject(first) ? FORMATS.find((candidate) => candidate.recognises(first)) : undefined;
  if (!format) throw unsupported(identifyUnsupported(text, first));
  return format.read(documents, context);
}
