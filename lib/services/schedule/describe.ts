import { decidingRun, describeRuns, MOST_ATTEMPTS } from "@/lib/model/task";
import type { TaskRun } from "@/lib/model/task-protocol";
import { isoTime, isoTimeOrNull } from "@/lib/model/time";
import type { Outcome, TaskSummary } from "@/lib/model/views/schedule";
import type { Task } from "@/lib/platform/generated/sqlite/client";

export function runsOf({ runs }: Pick<Task, "runs">): TaskRun[] {
  return JSON.parse(runs);
}

/** The id of the run that reports a task which could not do its work. */
export function errorRunId({ id }: Task): string {
  return `task-${id}`;
}

function sentenceOf(task: Task): string {
  const { state, because, attempts, doing } = task;
  if (state === "queued")
    return because
      ? `${because} It will be tried again (${attempts + 1} of ${MOST_ATTEMPTS}).`
      : "Waiting for its turn";
  if (state === "running") return doing ?? "Starting";
  return [describeRuns(runsOf(task)), because].filter(Boolean).join(" ");
}

/** `stranding` says why nobody can take the dataset's tasks, if that is so. */
export function describeTask(task: Task, stranding?: string): TaskSummary {
  const stranded = task.state === "queued" && stranding !== undefined;
  const { id, share, requestedBy, slots, attempts } = task;
  return {
    id,
    state: task.state as TaskSummary["state"],
    outcome: task.outcome as Outcome | null,
    sentence: stranded ? [task.because, stranding].filter(Boolean).join(" ") : sentenceOf(task),
    stranded,
    ranBy: task.state === "queued" ? null : task.runner,
    share,
    requestedBy,
    slotAt: isoTimeOrNull(task.slotAt),
    slots,
    attempts,
    queuedAt: isoTime(task.queuedAt),
    startedAt: isoTimeOrNull(task.startedAt),
    finishedAt: isoTimeOrNull(task.finishedAt),
    run: task.state === "done" && task.because ? errorRunId(task) : (decidingRun(runsOf(task))?.id ?? null),
  };
}

const BARE_OUTCOMES: Record<Outcome, string> = {
  ok: "Passed.",
  badData: "The data is bad. The dataset's page says why.",
  couldNotTell: "Sluice could not tell. The dataset's page says why.",
};

/** An ingest token learns the verdict that it asked for, and no name, path, count or message. */
export function withoutDetails(task: TaskSummary): TaskSummary {
  const { outcome, state, stranded } = task;
  const waiting = stranded ? "Waiting for a worker: none that can take it is running" : "Waiting for its turn";
  const sentence = outcome ? BARE_OUTCOMES[outcome] : state === "queued" ? waiting : "Running";
  return { ...task, sentence, requestedBy: null, ranBy: null };
}
