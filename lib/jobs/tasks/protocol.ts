// What passes between a task's runner and the server. All of it is plain JSON, and the runner never sees the store.
import type { Door } from "@/lib/jobs/check/outbox";
import type { ErrorCode } from "@/lib/model/errors";
import type { TaskRun } from "@/lib/model/task";
import type { Assignment } from "@/lib/services/schedule/leases";

export interface Work extends Assignment {
  timeoutMs: number;
  memoryMib: number;
  /** Its temporary folder, which outlives a kill only until the server removes it. */
  scratch: string;
}

/** Each one renews the lease. */
export type Note =
  | { type: "begin" }
  | { type: "heartbeat"; doing?: string; share?: number }
  | { type: "post"; door: Door; body: string }
  | { type: "reported"; run: TaskRun };

/** Set when the server refuses what was posted. */
export type Reply = { code: ErrorCode; message: string } | undefined;
