"use client";

import { X } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Link } from "@/components/ui/link";
import { useApi } from "@/components/ui/use-api";
import { runLink } from "@/lib/model/links";
import { MOST_ATTEMPTS } from "@/lib/model/task";
import { isActive } from "@/lib/model/tasks";
import type { ScheduleView, TaskSummary } from "@/lib/model/views/schedule";
import { apiPathOf } from "./paths";
import { TaskBadge } from "./task-badge";

interface TaskPanelProps {
  schedule: ScheduleView;
  task: TaskSummary;
  isCutOff: boolean;
  mayEdit: boolean;
  onClose(): void;
}

/** Floats in a corner, so that it stays in view on every tab while the page behind it changes. */
export function TaskPanel({ schedule, task, isCutOff, mayEdit, onClose }: TaskPanelProps): ReactNode {
  const { send, busy, error } = useApi();
  const { state, sentence, share, attempts, run, ranBy } = task;
  const percent = share === null ? undefined : Math.floor(share * 100);
  return (
    <section
      aria-label="Run now"
      className="fixed right-4 bottom-4 z-30 grid w-96 max-w-[calc(100vw-2rem)] gap-2.5 rounded-lg border border-line-strong bg-surface p-3.5 shadow-xl"
    >
      <header className="flex items-center gap-2">
        <TaskBadge task={task} />
        <span className="min-w-0 flex-1 truncate text-xs text-muted">
          {state === "running" && attempts > 1 ? `Attempt ${attempts} of ${MOST_ATTEMPTS}` : schedule.dataset}
          {ranBy && ` · ${ranBy}`}
        </span>
        <button type="button" aria-label="Close" onClick={onClose} className="rounded p-1 text-muted hover:text-ink">
          <X className="size-4" />
        </button>
      </header>
      <p role="status" className="max-h-48 overflow-y-auto wrap-anywhere">
        {isCutOff && isActive(task) ? "The server is not answering. The task will go on when it is back." : sentence}
      </p>
      {isActive(task) && (
        <div className="flex items-center gap-3">
          <div
            role="progressbar"
            aria-label="Progress"
            aria-valuenow={percent}
            className="h-1.5 flex-1 overflow-clip rounded-full bg-sunken"
          >
            {state === "running" && (
              <div
                className={
                  percent === undefined ? "h-full animate-pulse bg-accent/40" : "h-full bg-accent transition-[width]"
                }
                style={{ width: `${percent ?? 100}%` }}
              />
            )}
          </div>
          {percent !== undefined && <span className="text-xs text-muted tabular-nums">{percent}%</span>}
          {mayEdit && (
            <Button busy={busy} onClick={() => send("DELETE", apiPathOf(schedule, `/tasks/${task.id}`))}>
              Cancel
            </Button>
          )}
        </div>
      )}
      {error && isActive(task) && (
        <p role="alert" className="text-bad">
          {error}
        </p>
      )}
      {run && !isActive(task) && (
        <Link
          href={runLink(schedule.dataset, run, { environment: schedule.environment })}
          onClick={onClose}
          className="link justify-self-start"
        >
          See the run
        </Link>
      )}
    </section>
  );
}
