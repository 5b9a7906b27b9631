import type { Actor } from "@/lib/model/actor";
import { isoTime } from "@/lib/model/time";
import type { WorkersView, WorkerView } from "@/lib/model/views/workers";
import { db } from "@/lib/platform/store/current";
import { sql } from "@/lib/platform/store/statement";
import { authoriseAdmin } from "@/lib/services/access/caller";
import { findRunners, isUp, takersOf } from "@/lib/services/schedule/runners";

interface ActiveTask {
  state: string;
  runnerId: string | null;
  queuedAt: number;
  startedAt: number | null;
  dataset: string;
  environment: string;
  file: string;
}

/** Of every environment. */
export async function readWorkers(): Promise<WorkersView> {
  const runners = await findRunners();
  const tasks = await db().query<ActiveTask>(sql`
    SELECT t.state, t."runnerId", t."queuedAt", t."startedAt", d.name AS dataset, d.environment, s.file
    FROM "Task" t CROSS JOIN "Schedule" s CROSS JOIN "Dataset" d
    WHERE t.state IN ('queued', 'running') AND s."datasetId" = t."datasetId" AND d.id = t."datasetId"
    ORDER BY t."queuedAt"`);
  const items = runners.map((runner): WorkerView => {
    const { stopped, kind, folders, startedAt, seenAt, ...same } = runner;
    const running = tasks.filter(({ state, runnerId }) => state === "running" && runnerId === runner.id);
    return {
      ...same,
      kind: kind as WorkerView["kind"],
      state: isUp(runner) ? "up" : stopped ? "stopped" : "silent",
      folders: JSON.parse(folders),
      running: running.map(({ dataset, environment, startedAt }) => {
        return { dataset, environment, startedAt: isoTime(startedAt ?? 0) };
      }),
      startedAt: isoTime(startedAt),
      seenAt: isoTime(seenAt),
    };
  });
  const queued = tasks.filter(({ state }) => state === "queued");
  const stranded = queued
    .filter((task) => takersOf(runners, task).length === 0)
    .map(({ dataset, environment, file, queuedAt }) => ({ dataset, environment, file, queuedAt: isoTime(queuedAt) }));
  items.sort((a, b) => Number(b.state === "up") - Number(a.state === "up") || a.name.localeCompare(b.name));
  return { items, next: null, queued: queued.length, stranded };
}

export async function listWorkers(actor: Actor): Promise<WorkersView> {
  authoriseAdmin(actor);
  return readWorkers();
}
