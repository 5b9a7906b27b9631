import type { Actor } from "@/lib/model/actor";
import { compareText, groupBy } from "@/lib/model/collections";
import { hasEveryWord, wordsOf } from "@/lib/model/match";
import type { PipelineItem, PipelineList, PipelinesQuery, UpdateView } from "@/lib/model/views/pipelines";
import { pageAt } from "@/lib/model/views/position";
import { db } from "@/lib/platform/store/current";
import { idList } from "@/lib/platform/store/dialect";
import { sql } from "@/lib/platform/store/statement";
import { authoriseIn } from "@/lib/services/authorise";
import { readRevision, remember } from "@/lib/services/revision";
import { describeUpdates, type StoredUpdate, UPDATE_FIELDS } from "./updates";

const RECENT = 14;
const URGENCY: Record<UpdateView["state"], number> = { failed: 2, unknown: 1, canceled: 0, running: 0, completed: 0 };

interface Listed {
  id: number;
  name: string;
  latest: UpdateView;
  /** Filled in when a page first shows it. */
  recent?: PipelineItem["recent"];
}

/** The newest few updates of each pipeline, newest last. */
async function loadNewest(pipelineIds: number[], count: number): Promise<Map<number, UpdateView[]>> {
  const updates = await db().query<StoredUpdate>(sql`
    SELECT ${UPDATE_FIELDS} FROM "Pipeline" p CROSS JOIN "PipelineUpdate" u
    WHERE p.id IN ${idList(pipelineIds)} AND u.id IN (
      SELECT own.id FROM "PipelineUpdate" own WHERE own."pipelineId" = p.id ORDER BY own.at DESC, own.key DESC LIMIT ${count})
    ORDER BY u.at, u.key`);
  const describe = await describeUpdates(updates);
  return new Map(
    Array.from(
      groupBy(updates, ({ pipelineId }) => pipelineId),
      ([id, own]) => [id, own.map(describe)],
    ),
  );
}

async function loadPipelines(environment: string): Promise<Listed[]> {
  const pipelines = await db().query<{ id: number; name: string }>(sql`
    SELECT id, name FROM "Pipeline" WHERE environment = ${environment}`);
  const newest = await loadNewest(
    pipelines.map(({ id }) => id),
    1,
  );
  return pipelines
    .flatMap((pipeline) => newest.get(pipeline.id)?.map((latest) => ({ ...pipeline, latest })) ?? [])
    .sort((a, b) => URGENCY[b.latest.state] - URGENCY[a.latest.state] || compareText(a.name, b.name));
}

async function fillRecent(pipelines: Listed[]): Promise<void> {
  const bare = pipelines.filter(({ recent }) => !recent);
  if (bare.length === 0) return;
  const newest = await loadNewest(
    bare.map(({ id }) => id),
    RECENT,
  );
  for (const pipeline of bare)
    pipeline.recent = newest.get(pipeline.id)?.map(({ id, at, state }) => ({ id, at, state }));
}

/** Pipelines whose latest update failed come first. */
export async function listPipelines(actor: Actor, input: PipelinesQuery): Promise<PipelineList> {
  const environment = authoriseIn(actor, "viewer", input.environment);
  const all = await remember(`pipelines ${environment}`, (await readRevision()).data, () => loadPipelines(environment));
  const words = wordsOf(input.q);
  const matching = all.filter(
    ({ name, latest }) => hasEveryWord(name, words) && (!input.state || latest.state === input.state),
  );
  const { items, next } = pageAt(matching, input);
  await fillRecent(items);
  return {
    items: items.map(({ name, latest, recent = [] }) => ({ name, latest, recent })),
    next,
    total: matching.length,
    all: all.length,
    failed: all.filter(({ latest }) => latest.state === "failed").length,
  };
}
