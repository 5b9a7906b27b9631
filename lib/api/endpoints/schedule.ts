import { type Endpoint, endpoint } from "@/lib/api/endpoint";
import { Done, OneDataset } from "@/lib/model/views/common";
import {
  OneTask,
  Registration,
  RunRequest,
  ScheduleChange,
  ScheduleView,
  TaskQuery,
  TaskView,
} from "@/lib/model/views/schedule";
import { cancelTask, pauseSchedule, unregisterFile } from "@/lib/services/schedule/change";
import { readSchedule } from "@/lib/services/schedule/read";
import { readTask } from "@/lib/services/schedule/read-task";
import { registerFile } from "@/lib/services/schedule/register";
import { requestRun } from "@/lib/services/schedule/request";

export const SCHEDULE_ENDPOINTS: Endpoint[] = [
  endpoint({
    method: "POST",
    path: "/api/v1/schedules",
    summary: "Register a contract's file for the server to run",
    input: Registration,
    output: ScheduleView,
    run: registerFile,
  }),
  endpoint({
    method: "GET",
    path: "/api/v1/datasets/{name}/schedule",
    summary: "When the server runs a dataset, or why it cannot",
    input: OneDataset,
    output: ScheduleView,
    run: readSchedule,
  }),
  endpoint({
    method: "PATCH",
    path: "/api/v1/datasets/{name}/schedule",
    summary: "Pause or resume a dataset's runs",
    input: ScheduleChange,
    output: ScheduleView,
    run: pauseSchedule,
  }),
  endpoint({
    method: "DELETE",
    path: "/api/v1/datasets/{name}/schedule",
    summary: "Unregister a dataset's contract file",
    input: OneDataset,
    output: Done,
    run: unregisterFile,
  }),
  endpoint({
    method: "POST",
    path: "/api/v1/datasets/{name}/tasks",
    summary: "Run a dataset's registered contract now",
    input: RunRequest,
    output: TaskView,
    run: requestRun,
  }),
  endpoint({
    method: "GET",
    path: "/api/v1/datasets/{name}/tasks/{id}",
    summary: "A task's progress or outcome",
    input: TaskQuery,
    output: TaskView,
    run: readTask,
  }),
  endpoint({
    method: "DELETE",
    path: "/api/v1/datasets/{name}/tasks/{id}",
    summary: "Cancel a task that is queued or running",
    input: OneTask,
    output: Done,
    run: cancelTask,
  }),
];
