// What passes between a task's runner and the server. All of it is plain JSON, and the runner never sees the store.
import * as z from "zod";
import { ERROR_STATUS, type ErrorCode } from "./errors";
import { Label } from "./fields";
import { OUTCOMES } from "./views/schedule";

export const Lease = z.object({ id: Label, lease: Label.describe("Names one attempt at the task.") });
export type Lease = z.output<typeof Lease>;

export const Assignment = Lease.extend({
  dataset: z.string(),
  environment: z.string(),
  names: z.array(z.string()).describe("The file must give its dataset one of these."),
  file: z.string(),
  table: z.string().nullable(),
  timeoutMs: z.number(),
  leaseMs: z.number().describe("How long the task stays its holder's without a note."),
});
export type Assignment = z.output<typeof Assignment>;

/** A run that a task has reported. */
export const TaskRun = z.object({
  id: Label,
  delivery: Label.optional(),
  outcome: z.enum(OUTCOMES),
  sentence: z.string().max(100_000),
});
export type TaskRun = z.output<typeof TaskRun>;

/** Each one renews the lease, and is harmless when sent twice. */
export const Note = z.discriminatedUnion("type", [
  z.object({ type: z.literal("begin") }),
  z.object({ type: z.literal("heartbeat"), doing: z.string().optional(), share: z.number().nullish() }),
  z.object({
    type: z.literal("post"),
    door: z.string().describe("The endpoint under /api/v1 that `sluice check` would send it to."),
    body: z.string(),
  }),
  z.object({ type: z.literal("mark"), key: Label }),
  z.object({ type: z.literal("reported"), run: TaskRun }),
]);
export type Note = z.output<typeof Note>;

export const Reply = z.object({
  answer: z.unknown().optional(),
  refusal: z.object({ code: z.enum(Object.keys(ERROR_STATUS) as ErrorCode[]), message: z.string() }).optional(),
});
export type Reply = z.output<typeof Reply>;

export const Ending = z.object({
  type: z
    .enum(["finished", "failed", "died", "handedBack"])
    .describe("After `died` it is tried again, and after `failed` it is not. `handedBack` uses up no attempt."),
  because: z.string().optional(),
});
export type Ending = z.output<typeof Ending>;
