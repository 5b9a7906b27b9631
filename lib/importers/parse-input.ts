import type { ImportHints } from "@/lib/model/import-hints";
import type { ParsedInput } from "@/lib/model/report";
import { readCsv } from "./csv";
import { dbtArtifact } from "./dbt/read";
import { invalid, isObject, type JsonDocument, readDocuments } from "./documents";
import type { Format, ImportContext } from "./format";
import { noteUnusedHints } from "./hints";
import { lakeflowLog } from "./lakeflow/read";
import { LAKEHOUSE_FORMATS } from "./lakehouse/formats";
import { lineageEvents } from "./openlineage/read";
import { runRecords } from "./run-records";
import { TABLE_FORMATS } from "./tables/formats";
import { identifyUnsupported, unsupported } from "./unsupported";

export type { ImportContext };

/** The first that recognises a file reads it. Quarantine tables lead, because their other columns may have any name. */
const FORMATS: Format[] = [...TABLE_FORMATS, ...LAKEHOUSE_FORMATS, dbtArtifact, lineageEvents, lakeflowLog, runRecords];

function readJson(text: string): JsonDocument[] {
  try {
    return readDocuments(text);
  } catch (error) {
    // Mending the syntax would not help a file that cannot be imported anyway.
    const what = identifyUnsupported(text);
    throw what ? unsupported(what) : error;
  }
}

function readAnyDocuments(text: string, hints: ImportHints): JsonDocument[] {
  if (!/\S/.test(text)) throw invalid("", "the file is empty");
  if (/^\s*[[{]/.test(text)) return readJson(text);
  for (const { csvColumn, readText } of FORMATS) {
    const rows = csvColumn === undefined ? readText?.(text, hints) : readCsv(text, csvColumn);
    if (rows) return rows;
  }
  throw unsupported(identifyUnsupported(text));
}

/** Reads a file of any supported format, which it recognises from the content. */
export async function parseInput(text: string, context: ImportContext): Promise<ParsedInput> {
  const documents = readAnyDocuments(text, context.hints);
  const top = documents.find(({ value }) => !Array.isArray(value) || value.length > 0)?.value;
  if (top === undefined) throw invalid("", "the file holds no records");
  const first: unknown = Array.isArray(top) ? top[0] : top;
  const format = isObject(first) ? FORMATS.find((candidate) => candidate.recognises(first, context.hints)) : undefined;
  if (!format) throw unsupported(identifyUnsupported(text, first));
  const parsed = await format.read(documents, context);
  return { ...parsed, notes: [...parsed.notes, ...noteUnusedHints(context.hints, format.hints)] };
}
