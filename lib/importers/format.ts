import type { Batch, ParsedInput, Skip } from "@/lib/model/report";
import type { JsonDocument, JsonObject } from "./documents";

export interface ImportContext {
  /** Reads the stored `Lookup`s. Unknown keys are absent from the answer. */
  lookup(keys: string[]): Promise<Map<string, unknown>>;
}

export interface Format {
  /** `first` is the file's first object: the document itself, its first line, or its array's first item. */
  recognises(first: JsonObject): boolean;
  /** For a format that also comes as CSV: a column that marks its header. */
  csvColumn?: string;
  read(documents: JsonDocument[], context: ImportContext): ParsedInput | Promise<ParsedInput>;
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
