import * as z from "zod";
import { type Endpoint, endpoint } from "@/lib/api/endpoint";
import { Lease, Note, Reply } from "@/lib/model/task-protocol";
import { Done } from "@/lib/model/views/common";
import {
  AttemptEnd,
  FileAnswer,
  FileReport,
  OneWorker,
  Orders,
  Poll,
  WorkerFiles,
  WorkersView,
} from "@/lib/model/views/workers";
import { receiveEnding, receiveNote } from "@/lib/services/workers/attempts";
import { answerFileRequest } from "@/lib/services/workers/file-requests";
import { listWorkerFiles, receiveFileReport } from "@/lib/services/workers/files";
import { listWorkers } from "@/lib/services/workers/list";
import { leave, pollForWork } from "@/lib/services/workers/poll";

export const WORKER_ENDPOINTS: Endpoint[] = [
  endpoint({
    method: "GET",
    path: "/api/v1/workers",
    summary: "Workers and servers that take tasks, and the tasks that none can take",
    input: z.object({}),
    output: WorkersView,
    run: listWorkers,
  }),
  endpoint({
    method: "POST",
    path: "/api/v1/workers/{worker}/poll",
    summary: "Say that a worker is alive, and wait for work",
    input: Poll,
    output: Orders,
    run: pollForWork,
  }),
  endpoint({
    method: "DELETE",
    path: "/api/v1/workers/{worker}",
    summary: "Say that a worker is stopping, and hand back its tasks",
    input: OneWorker,
    output: Done,
    run: leave,
  }),
  endpoint({
    method: "GET",
    path: "/api/v1/workers/{worker}/files",
    summary: "The registered files that a worker watches",
    input: OneWorker,
    output: WorkerFiles,
    run: listWorkerFiles,
  }),
  endpoint({
    method: "POST",
    path: "/api/v1/workers/{worker}/files",
    summary: "Report an edit of such a file, or why it cannot be used",
    input: FileReport,
    output: Done,
    run: receiveFileReport,
  }),
  endpoint({
    method: "POST",
    path: "/api/v1/workers/{worker}/requests/{id}",
    summary: "Give the text of a file that is being registered",
    input: FileAnswer,
    output: Done,
    run: answerFileRequest,
  }),
  endpoint({
    method: "POST",
    path: "/api/v1/tasks/{id}/notes",
    summary: "Renew a task's lease, with its progress or results",
    input: Lease,
    rawBody: Note,
    output: Reply,
    run: receiveNote,
  }),
  endpoint({
    method: "POST",
    path: "/api/v1/tasks/{id}/end",
    summary: "End an attempt at a task",
    input: AttemptEnd,
    output: Done,
    run: receiveEnding,
  }),
];
