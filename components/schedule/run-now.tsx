"use client";

import { LoaderCircle, Play } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { Notice } from "@/components/ui/notice";
import { useApi } from "@/components/ui/use-api";
import { isActive } from "@/lib/model/tasks";
import type { ScheduleView, TaskSummary } from "@/lib/model/views/schedule";
import { ObstacleNotice } from "./obstacle";
import { apiPathOf } from "./paths";
import { TaskPanel } from "./task-panel";
import { useTask } from "./use-task";

export function RunNow({ schedule, mayEdit }: { schedule: ScheduleView; mayEdit: boolean }): ReactNode {
  const { send, busy, error } = useApi();
  // The task in the panel, which stays there once it has ended.
  const [watched, setWatched] = useState<TaskSummary>();
  const [isExplaining, setExplaining] = useState(false);
  const { tasks, obstacle } = schedule;
  // One whose file this server may not read could wait for ever.
  const underWay = obstacle ? undefined : tasks.findLast(isActive);
  const known = watched ? (tasks.find(({ id }) => id === watched.id) ?? watched) : underWay;
  const { task, isCutOff } = useTask(known, (id) => apiPathOf(schedule, `/tasks/${id}`, { wait: 0.5 }));
  const active = task && isActive(task) ? task : undefined;

  async function start(): Promise<void> {
    const started = obstacle
      ? undefined
      : await send<TaskSummary>("POST", apiPathOf(schedule, "/tasks"), { join: true });
    setWatched(started);
    setExplaining(!started);
  }

  return (
    <>
      {active ? (
        <Button onClick={() => setWatched(active)}>
          <LoaderCircle className="animate-spin" />
          {active.state === "running" ? "Running" : "Queued"}
        </Button>
      ) : (
        mayEdit && (
          <Button busy={busy} onClick={start}>
            {!busy && <Play />}
            Run now
          </Button>
        )
      )}
      {watched && task && (
        <TaskPanel {...{ schedule, task, isCutOff, mayEdit }} onClose={() => setWatched(undefined)} />
      )}
      {isExplaining && (obstacle || error) && (
        <Dialog title="This dataset cannot be run" onClose={() => setExplaining(false)}>
          {obstacle ? <ObstacleNotice schedule={schedule} mayEdit={mayEdit} /> : <Notice tone="bad">{error}</Notice>}
        </Dialog>
      )}
    </>
  );
}
