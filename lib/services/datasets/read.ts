import type { Actor } from "@/lib/model/actor";
import { compareText, known } from "@/lib/model/collections";
import { parseFaults } from "@/lib/model/health/faults";
import { isImportantBy, type Tier } from "@/lib/model/tier";
import { isoTimeOrNull } from "@/lib/model/time";
import type { OneDataset } from "@/lib/model/views/common";
import type { DatasetView } from "@/lib/model/views/dataset";
import type { NodeType, Standing } from "@/lib/model/vocabulary";
import type { Dataset } from "@/lib/platform/generated/sqlite/client";
import { db } from "@/lib/platform/store/current";
import { sql } from "@/lib/platform/store/statement";
import { describeChecks } from "@/lib/services/checks/describe";
import { readCheckNotes } from "@/lib/services/checks/notes";
import { readChecks } from "@/lib/services/health/changes";
import { isDue, judgeNow } from "@/lib/services/monitors/run";
import { findRunbookStep } from "@/lib/services/runbooks/find";
import { loadDataset } from "./load";
import { readSurroundings } from "./surroundings";

/** One who sends a run and reads at once must not see green for the second that the monitors' job takes. */
async function loadJudged(actor: Actor, input: OneDataset): Promise<Dataset> {
  const dataset = await loadDataset(db(), actor, "viewer", input);
  const now = Date.now();
  if (!isDue(dataset, now) || (dataset.monitorRestUntil ?? 0) > now) return dataset;
  await judgeNow([dataset.id]);
  return loadDataset(db(), actor, "viewer", input);
}

export async function readDataset(actor: Actor, input: OneDataset): Promise<DatasetView> {
  const dataset = await loadJudged(actor, input);
  const { id, name, environment } = dataset;
  const key = dataset.type === "dataset" ? name : input.name;
  const aliases = await db().query<{ name: string }>(sql`
    SELECT name FROM "Alias" WHERE "datasetId" = ${id} AND name <> ${key}`);
  const surroundings = await readSurroundings(environment, id);
  const faults = parseFaults(dataset.faults);
  const tier = dataset.tier as Tier | null;
  return {
    name,
    key,
    environment,
    type: dataset.type as NodeType,
    health: dataset.health as Standing,
    healthSince: isoTimeOrNull(dataset.healthSince),
    because: dataset.because,
    faults: faults.map(({ type, check = null, learned = false, because = null }) => ({
      type,
      check,
      learned,
      because,
    })),
    runbook: (await findRunbookStep(db(), id, faults)) ?? null,
    restorable: dataset.health === "retired" && dataset.retiredAt !== null,
    owner: dataset.owner,
    description: dataset.description,
    aliases: aliases.map((alias) => alias.name).sort(compareText),
    dropRate: dataset.dropRate,
    usualRate: dataset.usualRate,
    dropLimit: dataset.dropLimit,
    intervalHours: dataset.intervalHours,
    tier,
    important: isImportantBy(tier, () => surroundings.downstream.consumers > 0),
    lastRunAt: isoTimeOrNull(dataset.lastRunAt),
    pending: dataset.pending,
    oldestPendingAt: isoTimeOrNull(dataset.oldestPendingAt),
    ...describeChecks(known(await readChecks(db(), [id]), id), dataset, Date.now(), await readCheckNotes(id)),
    ...surroundings,
  };
}
