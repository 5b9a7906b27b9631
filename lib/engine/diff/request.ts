import type { SessionOptions } from "@/lib/engine/duckdb/session";
import type { SourceFile } from "@/lib/engine/files/find";
import type { Connection } from "@/lib/model/connection";
import type { FileSource } from "@/lib/model/contract/source";
import type { Both } from "@/lib/model/diff/schema";
import type { Tolerances } from "@/lib/model/diff/tolerance";
import type { ColumnChoice } from "./match";

interface Place {
  /** As the user named it. */
  label: string;
  /** SQL in the dialect of the side's own engine. */
  where?: string;
}

export interface TablePlace extends Place {
  connection: Connection;
  table: string;
}

export interface FilePlace extends Place {
  source: FileSource;
  files: SourceFile[];
}

export interface DiffRequest
  extends Both<TablePlace | FilePlace>,
    ColumnChoice,
    Pick<SessionOptions, "limits" | "timezone" | "onProgress"> {
  tolerances: Tolerances;
  /** Of each kind of difference. */
  examples: number;
  /** Picks, of all the columns, those whose values may be in examples. */
  chooseShown(names: string[]): string[];
  signal?: AbortSignal;
}

export function isTablePlace(place: TablePlace | FilePlace): place is TablePlace {
  return "connection" in place;
}
