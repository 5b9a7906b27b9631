import type { Fault } from "@/lib/model/health/faults";
import { type FirstStep, firstStepFor, type Runbook, WHOLE_DATASET } from "@/lib/model/runbook";
import { isoTime } from "@/lib/model/time";
import type { RunbookEntry } from "@/lib/model/views/runbook";
import type { RunbookStep } from "@/lib/platform/generated/sqlite/client";
import type { Db } from "@/lib/platform/store/current";
import { sql } from "@/lib/platform/store/statement";
import { findCurrent } from "@/lib/services/contracts/find";

/** The contract's steps and the typed ones. Like any edit by hand, a typed step wins. */
export async function findRunbookEntries(db: Db, datasetId: number): Promise<RunbookEntry[]> {
  const entries = new Map<string | null, RunbookEntry>();
  for (const [key, text] of Object.entries((await findCurrent(db, datasetId))?.contract.runbook ?? {})) {
    const [check, step] = [key === WHOLE_DATASET ? null : key, text.trim()];
    if (step) entries.set(check, { check, step, typed: null, contractStep: step });
  }
  const typed = await db.query<RunbookStep>(sql`SELECT * FROM "RunbookStep" WHERE "datasetId" = ${datasetId}`);
  for (const { checkName, step, typedBy, at } of typed) {
    const check = checkName || null;
    const contractStep = entries.get(check)?.contractStep ?? null;
    entries.set(check, { check, step, typed: { by: typedBy, at: isoTime(at) }, contractStep });
  }
  return [...entries.values()];
}

export async function findRunbook(db: Db, datasetId: number): Promise<Runbook> {
  return new Map((await findRunbookEntries(db, datasetId)).map(({ check, step }) => [check, step]));
}

/** What to do first about these faults, worst first. It only reads, so `db` may be a transaction. */
export async function findRunbookStep(
  db: Db,
  datasetId: number,
  faults: readonly Fault[],
): Promise<FirstStep | undefined> {
  return faults.length > 0 ? firstStepFor(faults, await findRunbook(db, datasetId)) : undefined;
}
