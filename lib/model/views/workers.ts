import * as z from "zod";
import { Label, LongText } from "@/lib/model/fields";
import { Assignment, Ending, Lease } from "@/lib/model/task-protocol";
import { IsoTime } from "./common";

export const WorkerView = z.object({
  id: z.string(),
  name: z.string(),
  kind: z.enum(["worker", "server"]),
  state: z.enum(["up", "stopped", "silent"]).describe("A silent one was killed, or cannot reach a server."),
  version: z.string(),
  folders: z.array(z.string()),
  environment: z.string().nullable().describe("Set when its token works in one environment only."),
  token: z.string().nullable().describe("Who it signs in as."),
  concurrency: z.number(),
  running: z.array(z.object({ dataset: z.string(), environment: z.string(), startedAt: IsoTime })),
  finished: z.number().describe("Tasks that it has brought to an end since it started."),
  startedAt: IsoTime,
  seenAt: IsoTime,
});
export type WorkerView = z.output<typeof WorkerView>;

export const WorkersView = z.object({
  items: z.array(WorkerView).describe("Workers, and servers that run tasks, seen in the last 7 days."),
  next: z.null(),
  queued: z.number(),
  stranded: z
    .array(z.object({ dataset: z.string(), environment: z.string(), file: z.string(), queuedAt: IsoTime }))
    .describe("Queued tasks whose file no running server or worker may read."),
});
export type WorkersView = z.output<typeof WorkersView>;

export const OneWorker = z.object({ worker: Label.max(100).describe("An id that it chose when it started.") });
export type OneWorker = z.output<typeof OneWorker>;

export const WorkerName = Label.max(100);
export const MOST_CONCURRENT = 256;

export const WorkerCard = OneWorker.extend({
  name: WorkerName,
  version: Label.max(100),
  folders: z.array(Label).max(200),
  concurrency: z.int().min(1).max(MOST_CONCURRENT),
});
export type WorkerCard = z.output<typeof WorkerCard>;

export const Poll = WorkerCard.extend({
  holding: z
    .array(Label)
    .max(2 * MOST_CONCURRENT)
    .describe("The leases that it is working under."),
  wait: z.number().min(0).max(5).default(0).describe("Seconds to wait for work before answering."),
});
export type Poll = z.output<typeof Poll>;

export const FileRequest = z.object({
  id: z.string(),
  file: z.string(),
  table: z.string().nullable(),
  version: z.string().nullable().describe("What the editor who is registering it expects it to hold."),
});
export type FileRequest = z.output<typeof FileRequest>;

export const Orders = z.object({
  tasks: z.array(Assignment),
  held: z.array(z.string()).describe("The leases that are still its own. It ends the work under any other."),
  requests: z.array(FileRequest),
  leaseMs: z.number(),
});
export type Orders = z.output<typeof Orders>;

const Reading = z.object({ text: LongText.optional(), problem: LongText.optional() });
export type Reading = z.output<typeof Reading>;

export const FileAnswer = OneWorker.extend({ id: Label, ...Reading.shape });
export type FileAnswer = z.output<typeof FileAnswer>;

export const RegisteredFile = z.object({
  datasetId: z.number(),
  names: z.array(z.string()),
  file: z.string(),
  table: z.string().nullable(),
  version: z.string().nullable(),
  problem: z.string().nullable(),
});
export type RegisteredFile = z.output<typeof RegisteredFile>;

export const WorkerFiles = z.object({
  files: z.array(RegisteredFile).describe("Those that this worker watches for edits."),
  leases: z.array(z.string()).describe("Hashes of the leases that are held, which name their temporary folders."),
});
export type WorkerFiles = z.output<typeof WorkerFiles>;

export const FileReport = OneWorker.extend({
  datasetId: z.int().min(1).max(2_147_483_647),
  file: Label,
  ...Reading.shape,
});
export type FileReport = z.output<typeof FileReport>;

export const AttemptEnd = Lease.extend(Ending.shape);
export type AttemptEnd = z.output<typeof AttemptEnd>;
