import type { HintName, ImportHints } from "@/lib/model/import-hints";
import type { Batch, ParsedInput, Skip } from "@/lib/model/report";
import type { JsonDocument, JsonObject } from "./documents";

export interface ImportContext {
  hints: ImportHints;
  /** Reads the stored `Lookup`s. Unknown keys are absent from the answer. */
  lookup(keys: string[]): Promise<Map<string, unknown>>;
}

export interface Format {
  /** The hints that it uses. The account names any other that was given. */
  hints?: HintName[];
  /** `first` is the file's first object: the document itself, its first line, or its array's first item. */
  recognises(first: JsonObject, hints: ImportHints): boolean;
  /** For a format that also comes as CSV: a column that marks its header. */
  csvColumn?: string;
  /** In place of `csvColumn`, where cells must stay as written: the rows of text that is not JSON, if it is this format's. */
  readText?(text: string, hints: ImportHints): JsonDocument[] | undefined;
  /** With `readText`, for CSV: whether a column marks its header. */
  isHeading?(column: string, hints: ImportHints): boolean;
  /** For a format that Python writes, with NaN and Infinity in its JSON: text that marks it. */
  pythonMark?: RegExp;
  read(documents: JsonDocument[], context: ImportContext): ParsedInput | Promise<ParsedInput>;
  /** `read`, for a format that takes each document once and keeps none. Its JSON lines may outgrow memory. */
  readLines?(documents: Iterable<JsonDocument>, context: ImportContext): ParsedInput;
}

export function batchOf(contents: Partial<Batch> = {}): Batch {
  return { runs: [], events: [], definitions: [], lookups: [], ...contents };
}

/** Counts the records left out, by reason. */
export class SkipTally {
  private readonly counts = new Map<string, number>();

  add(reason: string, count = 1): void {
    if (count > 0) this.counts.set(reason, (this.counts.get(reason) ?? 0) + count);
  }

  list(): Skip[] {
    return Array.from(this.counts, ([reason, count]) => ({ count, reason }));
  }
}
