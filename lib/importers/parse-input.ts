import type { ImportHints } from "@/lib/model/import-hints";
import type { ParsedInput } from "@/lib/model/report";
import { findHeader, readCsv } from "./csv";
import { lineageRows } from "./databricks/lineage";
import { monitoringResults } from "./databricks/monitoring";
import { dbtArtifact } from "./dbt/read";
import { invalid, isObject, type JsonDocument, readDocuments } from "./documents";
import type { Format, ImportContext } from "./format";
import { greatExpectations } from "./great-expectations/read";
import { noteUnusedHints } from "./hints";
import { lakeflowLog } from "./lakeflow/read";
import { lineageEvents } from "./openlineage/read";
import { nullifyNonFinite } from "./python-json";
import { runRecords } from "./run-records";
import { sodaScans } from "./soda/read";
import { TABLE_FORMATS } from "./tables/formats";
import { unsupported } from "./unsupported";

export type { ImportContext };

/** The first that recognises a file reads it. Quarantine tables lead, because their other columns may have any name. */
const FORMATS: Format[] = [
  ...TABLE_FORMATS,
  lineageRows,
  monitoringResults,
  dbtArtifact,
  lineageEvents,
  greatExpectations,
  sodaScans,
  lakeflowLog,
  runRecords,
];

function readJson(text: string): JsonDocument[] {
  try {
    return readDocuments(text);
  } catch (error) {
    if (FORMATS.some(({ pythonMark }) => pythonMark?.test(text))) return readDocuments(nullifyNonFinite(text));
    throw error;
  }
}

/** A cell may read like another format's heading, as `_errors` does in DQX's metrics, so the topmost header wins. */
function byHeaderLine(text: string, hints: ImportHints): Format[] {
  const lineOf = ({ csvColumn, isHeading }: Format): number =>
    findHeader(text, (column) => isHeading?.(column, hints) ?? column === csvColumn)?.line ?? Number.MAX_SAFE_INTEGER;
  return FORMATS.map((format) => ({ format, line: lineOf(format) }))
    .sort((a, b) => a.line - b.line)
    .map(({ format }) => format);
}

function readAnyDocuments(text: string, hints: ImportHints): JsonDocument[] {
  if (!/\S/.test(text)) throw invalid("", "the file is empty");
  // A log opens with a bracket too: "[16:29:01] Soda Core".
  if (/^\s*(\{|\[(?!\d\d:))/.test(text)) return readJson(text);
  for (const { csvColumn, readText } of byHeaderLine(text, hints)) {
    const rows = csvColumn === undefined ? readText?.(text, hints) : readCsv(text, csvColumn);
    if (rows) return rows;
  }
  throw unsupported(text, undefined, hints);
}

export function formatOf(first: unknown, hints: ImportHints): Format | undefined {
  return isObject(first) ? FORMATS.find((candidate) => candidate.recognises(first, hints)) : undefined;
}

/** Reads a file of any supported format, which it recognises from the content. */
export async function parseInput(text: string, context: ImportContext): Promise<ParsedInput> {
  const documents = readAnyDocuments(text, context.hints);
  const top = documents.find(({ value }) => !Array.isArray(value) || value.length > 0)?.value;
  if (top === undefined) throw invalid("", "the file holds no records");
  const first: unknown = Array.isArray(top) ? top[0] : top;
  const format = formatOf(first, context.hints);
  if (!format) throw unsupported(text, first, context.hints);
  const parsed = await format.read(documents, context);
  return { ...parsed, notes: [...parsed.notes, ...noteUnusedHints(context.hints, format.hints)] };
}
