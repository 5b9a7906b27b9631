import { parse as parseLossless } from "lossless-json";
import { SluiceError, shortened } from "@/lib/model/errors";
import { nestingFault, TOO_DEEP } from "@/lib/model/json-nesting";

export type JsonObject = Record<string, unknown>;

/** A value from the input, and where to find it: "line 4", "runs[2]", or nothing for the whole file. */
export interface Located {
  value: unknown;
  place: string;
}

/** A whole JSON file, or one line of JSON lines. */
export interface JsonDocument extends Located {
  /** Its source, which alone has every digit of its numbers. */
  text?: string;
}

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function invalid(place: string, cause: string): SluiceError {
  return new SluiceError("invalid", shortened(place ? `${place}: ${cause}` : cause));
}

export function within(place: string, step: string): string {
  return place ? `${place}, ${step}` : step;
}

/** Undefined for text that is not JSON, or is nested too deeply. */
export function tryJson(text: string): unknown {
  try {
    return nestingFault(text) ? undefined : JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Both parsers quote the input, which may be a row, so only the position is kept. JSON.parse often has none. */
function faultPosition(text: string): number | undefined {
  try {
    parseLossless(text, null, { parseNumber: Number, onDuplicateKey: () => undefined });
  } catch (error) {
    const position = /at position (\d+)$/.exec(error instanceof Error ? error.message : "");
    if (position) return Number(position[1]);
  }
  return undefined;
}

function explainSyntax(text: string, firstLine: number): SluiceError {
  if (nestingFault(text)) return invalid(`line ${firstLine}`, `the JSON is ${TOO_DEEP}`);
  const position = faultPosition(text);
  if (position === undefined) return invalid(`line ${firstLine}`, "this is not valid JSON");
  const before = text.slice(0, position).split("\n");
  const place = `line ${firstLine + before.length - 1}, column ${(before.at(-1)?.length ?? 0) + 1}`;
  const rest = text.slice(position).trimStart();
  if (rest === "") return invalid(place, "the JSON ends too early. Was it cut off?");
  if (/^(NaN|Infinity|None|True|False|')/.test(rest)) {
    return invalid(place, "this is Python's notation, not JSON. Write it with json.dumps(..., allow_nan=False)");
  }
  if (/^\/[/*]/.test(rest)) return invalid(place, "JSON has no comments");
  if (/^[\]}]/.test(rest) && before.join("").trimEnd().endsWith(",")) {
    return invalid(place, "JSON allows no comma before a closing bracket");
  }
  return invalid(place, "this is not valid JSON");
}

export function readDocument(text: string, line?: number): JsonDocument {
  const value = tryJson(text);
  if (value === undefined) throw explainSyntax(text, line ?? 1);
  return { value, place: line ? `line ${line}` : "", text };
}

// Indented JSON closes its outermost bracket at the start of a line, which is where `cat` and `jq` join documents.
const BETWEEN_INDENTED = /(?<=\n[\]}])(?=\s*[[{])/;

/** Reads one JSON document, JSON lines, or indented documents one after another. */
export function readDocuments(text: string): JsonDocument[] {
  const value = tryJson(text);
  if (value !== undefined) return [{ value, place: "", text }];
  const isLines = tryJson(/\S[^\n]*/.exec(text)?.[0] ?? "") !== undefined;
  const documents: JsonDocument[] = [];
  let line = 1;
  for (const piece of text.split(isLines ? "\n" : BETWEEN_INDENTED)) {
    const body = piece.trimStart();
    if (body !== "") documents.push(readDocument(body, line + countBreaks(piece.slice(0, -body.length))));
    line += isLines ? 1 : countBreaks(piece);
  }
  return documents;
}

function countBreaks(text: string): number {
  return text.split("\n").length - 1;
}

/** Gives places to documents that came already parsed. */
export function locate(values: unknown[]): JsonDocument[] {
  return values.map((value, index) => ({ value, place: values.length > 1 ? `record ${index + 1}` : "" }));
}

/** As `recordsIn`, holding one document at a time. */
export function* eachRecord(documents: Iterable<Located>, envelope?: string): Generator<Located> {
  for (const document of documents) yield* recordsIn([document], envelope);
}

/** The records of documents that are each one record, an array, or an envelope such as `{ runs: [...] }`. */
export function recordsIn(documents: Located[], envelope?: string): Located[] {
  const records: Located[] = [];
  for (const { value, place } of documents) {
    if (Array.isArray(value)) {
      const items = value.map((item, index) => ({ value: item, place: within(place, `record ${index + 1}`) }));
      const holdsEnvelopes = envelope !== undefined && isObject(value[0]) && envelope in value[0];
      for (const record of holdsEnvelopes ? recordsIn(items, envelope) : items) records.push(record);
    } else if (envelope !== undefined && isObject(value) && envelope in value) {
      const list = value[envelope];
      if (!Array.isArray(list)) throw invalid(within(place, envelope), "must be a list");
      list.forEach((item, index) => {
        records.push({ value: item, place: within(place, `${envelope}[${index}]`) });
      });
    } else {
      records.push({ value, place });
    }
  }
  return records;
}
