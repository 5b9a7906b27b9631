import type { ReactNode } from "react";
import type { DatasetLinks } from "@/components/dataset/links";
import { Ago } from "@/components/ui/ago";
import { Link } from "@/components/ui/link";
import { Table } from "@/components/ui/table";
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
    <Table label="Latest tasks">
      <thead>
        <tr>
          <th className="w-0">Status</th>
          <th className="w-0 max-sm:hidden">Asked</th>
          <th className="w-0 max-md:hidden">By</th>
          <th>What happened</th>
          <th className="w-0 whitespace-nowrap max-lg:hidden">Ran on</th>
          <th className="numeric max-md:hidden">Took</th>
        </tr>
      </thead>
      <tbody>
        {tasks.map((task) => (
          <tr key={task.id}>
            <td>
              <TaskBadge task={task} />
            </td>
            <td className="max-sm:hidden">
              <Ago time={task.queuedAt} />
            </td>
            <td className="max-w-56 truncate text-muted max-md:hidden">{causeOf(task)}</td>
            <td className="wrap-anywhere">
              {task.run ? (
                <Link href={links.run(task.run)} className="hover:underline">
                  {task.sentence}
                </Link>
              ) : (
                sentenceOf(task)
              )}
              <p className="text-xs text-muted sm:hidden">
                <Ago time={task.queuedAt} /> · {causeOf(task)}
              </p>
            </td>
            <td className="max-w-48 truncate text-muted max-lg:hidden">{task.ranBy}</td>
            <td className="numeric whitespace-nowrap max-md:hidden">{timeTaken(task)}</td>
          </tr>
        ))}
      </tbody>
    </Table>
  );
}
