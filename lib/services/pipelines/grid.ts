import type { Actor } from "@/lib/model/actor";
import { SluiceError } from "@/lib/model/errors";
import { hasEveryWord, wordsOf } from "@/lib/model/match";
import type { GridQuery, PipelineGrid } from "@/lib/model/views/pipelines";
import { pageAt } from "@/lib/model/views/position";
import { db } from "@/lib/platform/store/current";
import { sql } from "@/lib/platform/store/statement";
import { authoriseIn } from "@/lib/services/authorise";
import { readCatalog } from "@/lib/services/datasets/catalog";
import { loadRows, readFlows } from "./flows";
import { describeUpdates, type StoredUpdate, UPDATE_FIELDS } from "./updates";

async function findPipeline(environment: string, name: string): Promise<{ id: number; updates: number }> {
  const [pipeline] = await db().query<{ id: number; updates: number }>(sql`
    SELECT p.id, (SELECT count(*) FROM "PipelineUpdate" u WHERE u."pipelineId" = p.id) AS updates
    FROM "Pipeline" p WHERE p.environment = ${environment} AND p.name = ${name}`);
  if (!pipeline) throw new SluiceError("not_found", `There is no pipeline named ${name} in ${environment}.`);
  return pipeline;
}

/** How many of the newest updates to pass over. */
async function skipOf(pipelineId: number, { name, update, updates, skip }: GridQuery): Promise<number> {
  if (update === undefined) return skip;
  const [found] = await db().query<{ newer: number }>(sql`
    SELECT (SELECT count(*) FROM "PipelineUpdate" later WHERE later."pipelineId" = u."pipelineId"
      AND later.at >= u.at AND (later.at > u.at OR later.key > u.key)) AS newer
    FROM "PipelineUpdate" u WHERE u."pipelineId" = ${pipelineId} AND u.key = ${update}`);
  if (!found) throw new SluiceError("not_found", `The pipeline ${name} has no update ${update}.`);
  return found.newer - (found.newer % updates);
}

/** Some of a pipeline's updates, by a page of the flows that ran in them. */
export async function readGrid(actor: Actor, input: GridQuery): Promise<PipelineGrid> {
  const environment = authoriseIn(actor, "viewer", input.environment);
  const pipeline = await findPipeline(environment, input.name);
  const newer = Math.min(await skipOf(pipeline.id, input), pipeline.updates);
  const newestFirst = await db().query<StoredUpdate>(sql`
    SELECT ${UPDATE_FIELDS} FROM "PipelineUpdate" u WHERE u."pipelineId" = ${pipeline.id}
    ORDER BY u.at DESC, u.key DESC LIMIT ${input.updates} OFFSET ${newer}`);
  const updates = newestFirst.toReversed();
  const updateIds = updates.map(({ id }) => id);
  const words = wordsOf(input.q);
  const flows = await readFlows(await readCatalog(environment), updateIds);
  const matching = flows.filter(({ flow, dataset }) => hasEveryWord(`${flow ?? ""} ${dataset}`, words));
  const { items, next } = pageAt(matching, input);
  return {
    items: await loadRows(items, updateIds),
    next,
    name: input.name,
    total: matching.length,
    updates: updates.map(await describeUpdates(updates)),
    newer,
    older: Math.max(0, pipeline.updates - newer - updates.length),
  };
}
