import { groupBy, known } from "@/lib/model/collections";
import { idList } from "@/lib/platform/store/dialect";
import { sql } from "@/lib/platform/store/statement";
import { eraseDatasets } from "@/lib/services/datasets/erase";
import { markRewritten } from "@/lib/services/health/changes";
import { withoutThinned } from "@/lib/services/retention/thinned-days";
import { fingerprintRun } from "./conflicts";
import type { FoldedGroup } from "./events";
import type { Intake } from "./intake";
import { type Arrival, storeRuns } from "./runs";
import { removeEmptyUpdates } from "./updates";

interface StoredRun {
  id: number;
  groupId: number;
  datasetId: number;
  updateId: number | null;
  key: string;
  hash: string;
  at: number;
  stopped: boolean;
  replaced: boolean;
}

/** A partial fold can name a check, update or dataset that the full one does not. Nothing else knows them. */
async function removeLeftovers(intake: Intake, outdated: StoredRun[], checkIds: number[]): Promise<void> {
  const { tx } = intake;
  const checks = await tx.query<{ datasetId: number; name: string }>(sql`
    DELETE FROM "Check" WHERE id IN ${idList(checkIds)} AND scope IS NULL AND NOT EXISTS (
      SELECT 1 FROM "Run" r CROSS JOIN "Result" x
      WHERE r."datasetId" = "Check"."datasetId" AND x."runId" = r.id AND x."checkId" = "Check".id)
    RETURNING "datasetId", name`);
  for (const { datasetId, name } of checks) intake.checks.get(datasetId)?.delete(name);
  if (checks.length > 0) tx.bump("layout");
  await removeEmptyUpdates(tx, outdated);
  const datasets = await tx.query<{ id: number }>(sql`
    SELECT id FROM "Dataset" d WHERE id IN ${idList(outdated.map(({ datasetId }) => datasetId))}
      AND NOT EXISTS (SELECT 1 FROM "Run" r WHERE r."datasetId" = d.id)
      AND NOT EXISTS (SELECT 1 FROM "Claim" c WHERE c."datasetId" = d.id)`);
  await eraseDatasets(
    intake,
    datasets.map(({ id }) => id),
  );
}

function take(runs: Set<StoredRun>, matches: (run: StoredRun) => boolean): StoredRun | undefined {
  for (const run of runs) if (matches(run) && runs.delete(run)) return run;
  return undefined;
}

/** Makes each group's stored runs those of its newest fold. A run that stays keeps its id, and so its rows. */
export async function replaceFoldedRuns(
  intake: Intake,
  groups: FoldedGroup[],
  updateIds: Map<string, number>,
): Promise<void> {
  if (groups.length === 0) return;
  const { tx } = intake;
  const stored = await tx.query<StoredRun>(sql`
    SELECT id, "groupId", "datasetId", "updateId", key, hash, at, stopped, replaced FROM "Run"
    WHERE "groupId" IS NOT NULL AND "groupId" IN ${idList(groups.map(({ groupId }) => groupId))}`);
  const namesakes = new Map(
    Array.from(
      groupBy(stored, (run) => `${run.groupId} ${run.datasetId} ${run.key}`),
      ([key, runs]) => [key, new Set(runs)],
    ),
  );
  const folded: Arrival[] = [];
  const outdated: StoredRun[] = [];
  for (const { groupId, runs, rows } of groups) {
    for (const run of runs) {
      const datasetId = known(intake.ids, run.dataset);
      const hash = fingerprintRun(run);
      const earlier = namesakes.get(`${groupId} ${datasetId} ${run.id}`) ?? new Set<StoredRun>();
      if (rows.length === 0 && take(earlier, (each) => each.hash === hash)) continue;
      const previous = take(earlier, () => true);
      if (previous) outdated.push(previous);
      folded.push({ run: { ...run, quarantine: rows }, datasetId, hash, groupId, replaces: previous });
    }
  }
  const arrivals = await withoutThinned(tx, folded);
  const gone = [...namesakes.values()].flatMap((runs) => [...runs]);
  outdated.push(...gone);
  if (outdated.length === 0) return storeRuns(intake, arrivals, updateIds);

  for (const { datasetId, at } of outdated) markRewritten(intake, datasetId, at);
  const results = await tx.query<{ checkId: number }>(sql`
    DELETE FROM "Result" WHERE "runId" IN ${idList(outdated.map(({ id }) => id))} RETURNING "checkId"`);
  await tx.execute(sql`DELETE FROM "Run" WHERE id IN ${idList(gone.map(({ id }) => id))}`);
  await storeRuns(intake, arrivals, updateIds);
  const stillUsed = new Set(
    arrivals.flatMap(({ run, datasetId }) => run.checks.map(({ name }) => intake.checks.get(datasetId)?.get(name)?.id)),
  );
  await removeLeftovers(
    intake,
    outdated,
    results.map(({ checkId }) => checkId).filter((id) => !stillUsed.has(id)),
  );
}
