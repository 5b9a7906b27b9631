import { entryOf, known } from "@/lib/model/collections";
import type { CheckState, ChecksByName } from "@/lib/model/health/checks";
import type { JudgedRun } from "@/lib/model/health/replay";
import { readRows } from "@/lib/platform/store/bulk";
import type { Db } from "@/lib/platform/store/current";
import { idList } from "@/lib/platform/store/dialect";
import { sql } from "@/lib/platform/store/statement";
import type { Transaction } from "@/lib/platform/store/transaction";

export interface Mark {
  /** The earliest event time from which the dataset's story differs. */
  from: number;
  /** Stored runs changed, so carrying on from the present state will not do. */
  rewritten: boolean;
  added: JudgedRun[];
}

/** What one transaction has done to which datasets, so that each is judged again once, at its end. */
export interface Changes {
  tx: Transaction;
  marks: Map<number, Mark>;
  checks: Map<number, ChecksByName>;
}

/** Has the dataset judged again. Without a time, only its present changes. */
export function markChanged(changes: Changes, datasetId: number, from = Infinity): Mark {
  const mark = entryOf(changes.marks, datasetId, (): Mark => ({ from, rewritten: false, added: [] }));
  mark.from = Math.min(mark.from, from);
  return mark;
}

export function markRewritten(changes: Changes, datasetId: number, from: number): void {
  markChanged(changes, datasetId, from).rewritten = true;
}

type StoredCheck = CheckState & { datasetId: number };

const CHECK_COLUMNS: (keyof StoredCheck)[] = [
  ...(["id", "datasetId", "name", "kind", "action", "column", "description", "build"] as const),
  ...(["omittedAt", "retiredAt", "at", "status", "passed", "failed", "message"] as const),
];

export async function readChecks(db: Db, datasetIds: number[]): Promise<Map<number, ChecksByName>> {
  const checks = new Map(datasetIds.map((id): [number, ChecksByName] => [id, new Map()]));
  if (datasetIds.length === 0) return checks;
  const rows = await readRows<StoredCheck>(
    db,
    CHECK_COLUMNS,
    sql`FROM "Check" WHERE "datasetId" IN ${idList(datasetIds)}`,
  );
  for (const row of rows) known(checks, row.datasetId).set(row.name, row);
  return checks;
}

/** Reads each dataset's checks once a transaction. From then on they must be changed through `changes.checks`. */
export async function loadChecks(changes: Changes, datasetIds: Iterable<number>): Promise<void> {
  const missing = [...new Set(datasetIds)].filter((id) => !changes.checks.has(id));
  for (const [id, checks] of await readChecks(changes.tx, missing)) changes.checks.set(id, checks);
}
