import type { ReactNode } from "react";
import type { DatasetLinks } from "@/components/dataset/links";
import { Ago } from "@/components/ui/ago";
import { DataTable } from "@/components/ui/data-table";
import { Link } from "@/components/ui/link";
import { formatDuration } from "@/lib/model/format";
import { MOST_SLOTS_COUNTED } from "@/lib/model/task";
import { MINUTE } from "@/lib/model/time";
import type { TaskSummary } from "@/lib/model/views/schedule";
import { TaskBadge } from "./task-badge";

function causeOf({ requestedBy, slots }: TaskSummary): string {
  const count = slots >= MOST_SLOTS_COUNTED ? `${MOST_SLOTS_COUNTED}+` : slots;
  return requestedBy ?? (slots > 1 ? `Schedule, for ${count} slots` : "Schedule");
}

/** The table is not redrawn at each step, so it names none. */
function sentenceOf({ state, sentence, attempts }: TaskSummary): string {
  return state !== "running" ? sentence : attempts > 1 ? `In progress, on attempt ${attempts}` : "In progress";
}

function timeTaken({ startedAt, finishedAt, state }: TaskSummary): string | undefined {
  if (!startedAt || !finishedAt || state !== "done") return undefined;
  const ms = Date.parse(finishedAt) - Date.parse(startedAt);
  return ms < 2 * MINUTE ? `${(ms / 1000).toFixed(ms < 10_000 ? 1 : 0)} s` : formatDuration(ms);
}

export function TaskTable({ tasks, links }: { tasks: TaskSummary[]; links: DatasetLinks }): ReactNode {
  return (
    <DataTable
      label="Latest tasks"
      rows={tasks}
      keyOf={({ id }) => id}
      columns={[
        { heading: "Status", className: "w-0", cell: (task) => <TaskBadge task={task} /> },
        { heading: "Asked", from: "2xl", className: "w-0", cell: ({ queuedAt }) => <Ago time={queuedAt} /> },
        { heading: "By", from: "2xl", className: "w-0 max-w-56 truncate text-muted", cell: causeOf },
        {
          heading: "What happened",
          className: "wrap-anywhere",
          cell: (task) => (
            <>
              {task.run ? (
                <Link href={links.run(task.run)} className="hover:underline">
                  {task.sentence}
                </Link>
              ) : (
                sentenceOf(task)
              )}
              <p className="text-xs text-muted @2xl:hidden">
                <Ago time={task.queuedAt} /> · {causeOf(task)}
              </p>
            </>
          ),
        },
        { heading: "Ran on", from: "4xl", className: "w-0 max-w-48 truncate text-muted", cell: ({ ranBy }) => ranBy },
        { heading: "Took", numeric: true, from: "md", cell: timeTaken },
      ]}
    />
  );
}
