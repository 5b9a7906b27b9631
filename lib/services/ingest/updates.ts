import { known, newestBy } from "@/lib/model/collections";
import type { PipelineUpdate, Run } from "@/lib/model/report";
import { dayOf, isoDay } from "@/lib/model/time";
import { IGNORE_KNOWN, insertRows, onConflict } from "@/lib/platform/store/bulk";
import { idList, selectRows, textList } from "@/lib/platform/store/dialect";
import { sql } from "@/lib/platform/store/statement";
import type { Transaction } from "@/lib/platform/store/transaction";
import type { Intake } from "./intake";

export type UpdateRef = Pick<PipelineUpdate, "pipeline" | "update" | "at">;

const KEY = { pipelineId: "int", key: "text" } as const;
const REPORTED = { state: "text", message: "text", failedBeforeFlows: "bool" } as const;

/** A run that names only its pipeline belongs to that day's update. */
export function updateOf({ pipeline, update, at }: Run): UpdateRef | undefined {
  if (pipeline === undefined && update === undefined) return undefined;
  return { pipeline: pipeline ?? "unnamed", update: update ?? isoDay(dayOf(at)), at };
}

export function updateKey({ pipeline, update }: Omit<UpdateRef, "at">): string {
  return `${pipeline}\n${update}`;
}

async function resolvePipelines({ tx, environment }: Intake, names: string[]): Promise<Map<string, number>> {
  const rows = names.map((name) => ({ environment, name }));
  if (await insertRows(tx, "Pipeline", { environment: "text", name: "text" }, rows, IGNORE_KNOWN)) {
    tx.bump("layout");
  }
  const found = await tx.query<{ id: number; name: string }>(sql`
    SELECT id, name FROM "Pipeline" WHERE environment = ${environment} AND name IN ${textList(names)}`);
  return new Map(found.map(({ name, id }) => [name, id]));
}

/** Stores the updates that runs belong to and those that a source reports. Gives their ids by `updateKey`. */
export async function storeUpdates(
  intake: Intake,
  implied: UpdateRef[],
  reported: PipelineUpdate[],
): Promise<Map<string, number>> {
  const updates = newestBy([...implied, ...reported], updateKey);
  if (updates.length === 0) return new Map();
  const { tx } = intake;
  const pipelines = await resolvePipelines(intake, [...new Set(updates.map(({ pipeline }) => pipeline))]);
  const keyed = ({ pipeline, update }: UpdateRef): { pipelineId: number; key: string } => ({
    pipelineId: known(pipelines, pipeline),
    key: update,
  });

  const rows = updates.map((update, position) => ({ ...keyed(update), at: update.at, position }));
  const later = sql`${onConflict("PipelineUpdate", Object.keys(KEY), ["at"])} WHERE excluded.at > "PipelineUpdate".at`;
  await insertRows(tx, "PipelineUpdate", { ...KEY, at: "float" }, rows, later);
  const states = newestBy(reported, updateKey).map((update) => {
    return { ...update, ...keyed(update), failedBeforeFlows: update.failedBeforeFlows ?? false };
  });
  const restate = onConflict("PipelineUpdate", Object.keys(KEY), Object.keys(REPORTED));
  await insertRows(tx, "PipelineUpdate", { ...KEY, at: "float", ...REPORTED }, states, restate);

  const found = await tx.query<{ id: number; position: number }>(sql`
    SELECT u.id, s.position FROM (${selectRows({ ...KEY, position: "int" }, rows)}) AS s CROSS JOIN "PipelineUpdate" u
    WHERE u."pipelineId" = s."pipelineId" AND u.key = s.key`);
  return new Map(found.map(({ id, position }) => [updateKey(updates[position] as UpdateRef), id]));
}

/** Of these updates, removes those that no run or source speaks for any more, and pipelines left with none. */
export async function removeEmptyUpdates(tx: Transaction, runs: { updateId: number | null }[]): Promise<void> {
  const removed = await tx.query<{ pipelineId: number }>(sql`
    DELETE FROM "PipelineUpdate" WHERE id IN ${idList(runs.flatMap(({ updateId }) => updateId ?? []))} AND state IS NULL
      AND NOT EXISTS (SELECT 1 FROM "Run" r WHERE r."updateId" = "PipelineUpdate".id)
    RETURNING "pipelineId"`);
  const pipelines = await tx.execute(sql`
    DELETE FROM "Pipeline" WHERE id IN ${idList(removed.map(({ pipelineId }) => pipelineId))}
      AND NOT EXISTS (SELECT 1 FROM "PipelineUpdate" u WHERE u."pipelineId" = "Pipeline".id)`);
  if (pipelines > 0) tx.bump("layout");
}
