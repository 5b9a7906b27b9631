import * as z from "zod";
import { Label, LongText } from "@/lib/model/fields";
import { Flag, InEnvironment, IsoTime, OneDataset } from "./common";
import { RunView } from "./runs";

/** Best first. */
export const OUTCOMES = ["ok", "couldNotTell", "badData"] as const;
export type Outcome = (typeof OUTCOMES)[number];

export const TaskSummary = z.object({
  id: z.string(),
  state: z.enum(["queued", "running", "done", "cancelled"]),
  outcome: z.enum(OUTCOMES).nullable().describe("Null until it has ended."),
  sentence: z.string().describe("What it is doing, or how it ended."),
  share: z.number().nullable().describe("How far its present step has come, from 0 to 1."),
  requestedBy: z.string().nullable().describe("Null when only the schedule asked for it."),
  ranBy: z.string().nullable().describe("The worker or server that made its latest attempt."),
  stranded: z.boolean().describe("It is queued, and no running server or worker can take it."),
  slotAt: IsoTime.nullable(),
  slots: z.number().describe("How many slots of the schedule it stands for."),
  attempts: z.number(),
  queuedAt: IsoTime,
  startedAt: IsoTime.nullable(),
  finishedAt: IsoTime.nullable(),
  run: z.string().nullable().describe("The id of the run that decided its outcome."),
});
export type TaskSummary = z.output<typeof TaskSummary>;

const Notice = z.string().nullable().describe("An approved promotion that the file lacks.");

export const TaskView = TaskSummary.extend({
  dataset: z.string(),
  environment: z.string(),
  notice: Notice,
  runs: z.array(RunView).describe("Once it has ended, its runs, oldest first. Empty for an ingest token."),
});
export type TaskView = z.output<typeof TaskView>;

export const RunRequest = OneDataset.extend({
  join: Flag.default(false).describe("Be content with a task that is running, which may miss data that landed since."),
});
export type RunRequest = z.output<typeof RunRequest>;

export const OneTask = OneDataset.extend({ id: Label });
export type OneTask = z.output<typeof OneTask>;

export const TaskQuery = OneTask.extend({
  wait: z.coerce.number().min(0).max(5).default(0).describe("Seconds to wait for it to end before answering."),
});
export type TaskQuery = z.output<typeof TaskQuery>;

export const Obstacle = z.object({
  type: z.enum(["sample", "topic", "noContract", "unregistered", "notAllowed", "unusable"]),
  because: z.string(),
  command: z.string().nullable().describe("What would remove it."),
});
export type Obstacle = z.output<typeof Obstacle>;

export const ScheduleView = z.object({
  dataset: z.string(),
  environment: z.string(),
  file: z.string().nullable().describe("The registered file, or else where the contract last ran."),
  version: z.string().nullable().describe("What the server last read in the file."),
  newestVersion: z.string().nullable().describe("Of the contract's history. Where the two differ, the file's runs."),
  notice: Notice,
  obstacle: Obstacle.nullable().describe("Why it cannot be run."),
  timetable: z.object({ cron: z.string(), timezone: z.string(), words: z.string() }).nullable(),
  next: z.array(IsoTime),
  paused: z.object({ at: IsoTime, by: z.string() }).nullable(),
  table: z
    .object({ connection: z.string(), name: z.string(), incremental: z.string().nullable() })
    .nullable()
    .describe("What the file checks, when that is a table on a connection."),
  runners: z.array(z.string()).describe("The servers and workers that could take its task now."),
  stranding: z.object({ because: z.string(), command: z.string() }).nullable().describe("Set while there is none."),
  tasks: z.array(TaskSummary).describe("The last few, newest first."),
});
export type ScheduleView = z.output<typeof ScheduleView>;

export const ScheduleChange = OneDataset.extend({ paused: z.boolean() });
export type ScheduleChange = z.output<typeof ScheduleChange>;

export const Registration = z.strictObject({
  ...InEnvironment.shape,
  file: Label.describe("The absolute path of the contract on the server or a worker, under an allowed folder."),
  table: Label.optional().describe("Which table is meant, in an ODCS contract that describes several."),
  text: LongText.optional().describe("What the sender expects the file to hold. A file that differs is refused."),
});
export type Registration = z.output<typeof Registration>;
