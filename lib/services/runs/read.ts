import type { Actor } from "@/lib/model/actor";
import { SluiceError } from "@/lib/model/errors";
import { type OneRun, RunDetail, type RunView } from "@/lib/model/views/runs";
import { db } from "@/lib/platform/store/current";
import { sql } from "@/lib/platform/store/statement";
import { loadDataset } from "@/lib/services/datasets/load";
import { ledgersOf } from "@/lib/services/quarantine/ledger";
import { findRuns, type StoredRun, toRecords, withKey } from "./records";

async function queueOf(run: StoredRun): Promise<RunDetail["queue"]> {
  return RunDetail.shape.queue.parse((await ledgersOf(run.datasetId, [run]))[0]);
}

async function hasSample(run: StoredRun): Promise<boolean> {
  if (!run.stopped) return false;
  const rows = await db().query(sql`SELECT id FROM "QuarantineBlock" WHERE "runId" = ${run.id} AND kept > 0 LIMIT 1`);
  return rows.length > 0;
}

async function replacementOf(run: StoredRun): Promise<string | null> {
  if (!run.replaced) return null;
  const [counting] = await db().query<{ key: string }>(sql`
    SELECT key FROM "Run" WHERE "datasetId" = ${run.datasetId} AND delivery = ${run.delivery}
      AND mode = 'load' AND NOT stopped AND NOT replaced`);
  return counting?.key ?? null;
}

export async function readRun(actor: Actor, input: OneRun): Promise<RunDetail> {
  const dataset = await loadDataset(db(), actor, "viewer", input);
  const [run] = await findRuns(dataset.id, withKey(dataset.id, input.id), 1);
  if (!run) throw new SluiceError("not_found", `${dataset.name} has no run "${input.id}".`);
  const [record] = await toRecords(dataset, [run]);
  return {
    ...(record as RunView),
    queue: await queueOf(run),
    hasSample: await hasSample(run),
    replacedBy: await replacementOf(run),
  };
}
