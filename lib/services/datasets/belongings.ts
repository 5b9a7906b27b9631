import type { Changes } from "@/lib/services/health/changes";

/** What a part of Sluice keeps for each dataset, and how it follows a deletion or a merge. */
export interface Belongings {
  /** Tables with a `datasetId`, whose rows go with their dataset. */
  tables: string[];
  /** For anything else. It runs before any row is deleted. */
  erase?(changes: Changes, datasetIds: number[]): Promise<void>;
  /** Runs before the rest of a merge. What it leaves with `from` is erased. */
  move?(changes: Changes, from: number, into: number): Promise<void>;
}
