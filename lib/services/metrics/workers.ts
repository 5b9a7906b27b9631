import { groupBy, sumBy } from "@/lib/model/collections";
import type { WorkerView } from "@/lib/model/views/workers";
import { readWorkers } from "@/lib/services/workers/list";
import { type Family, familiesOver, inSeconds, single } from "./family";

function total(measure: (worker: WorkerView) => number): (namesakes: WorkerView[]) => number {
  return (namesakes) => sumBy(namesakes, (worker) => measure(worker));
}

/** By name, which outlives a restart. Processes that share one are added up. */
export async function workerMetrics(): Promise<Family[]> {
  const { items, stranded } = await readWorkers();
  const groups = [...groupBy(items, ({ kind, name }) => `${kind} ${name}`).values()];
  const each = familiesOver(groups, ([first]) => ({ worker: first?.name ?? "", kind: first?.kind ?? "" }));
  return [
    single("scheduler_stranded_checks", "Queued checks that no running server or worker can take.", stranded.length),
    each(
      "worker_up",
      "Processes of this name that are taking checks.",
      total(({ state }) => Number(state === "up")),
    ),
    each(
      "worker_slots",
      "Checks that they can run at once.",
      total(({ state, concurrency }) => (state === "up" ? concurrency : 0)),
    ),
    each(
      "worker_running_checks",
      "Checks that they are running.",
      total(({ running }) => running.length),
    ),
    each(
      "worker_finished_checks_total",
      "Checks that they have brought to an end.",
      total(({ finished }) => finished),
    ),
    each("worker_last_seen_timestamp_seconds", "When one was last heard from.", (namesakes) =>
      inSeconds(Math.max(...namesakes.map(({ seenAt }) => Date.parse(seenAt)))),
    ),
  ];
}
