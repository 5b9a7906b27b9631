import cronstrue from "cronstrue";
import type { Actor } from "@/lib/model/actor";
import type { Source } from "@/lib/model/contract/source";
import { nextSlots } from "@/lib/model/cron";
import { isoTime } from "@/lib/model/time";
import type { OneDataset } from "@/lib/model/views/common";
import type { ScheduleView } from "@/lib/model/views/schedule";
import { db } from "@/lib/platform/store/current";
import { findContractFile } from "@/lib/services/contracts/file";
import { findEntries } from "@/lib/services/contracts/find";
import { loadDataset, refuseConsumer } from "@/lib/services/datasets/load";
import { describeUnapplied } from "@/lib/services/promotions/settle";
import { describeTask } from "./describe";
import { allowCommand, findObstacle, findRegistered } from "./inspect";
import { describeStranding, findRunners, takersOf } from "./runners";
import { timetableOf } from "./slots";

const SLOTS_SHOWN = 3;
const TASKS_SHOWN = 5;

function wordsOf(cron: string): string {
  const spelt = cron.startsWith("@") ? cron.toLowerCase() : cron.toUpperCase().replaceAll("#L", "L");
  const options = { use24HourTimeFormat: true, throwExceptionOnParseError: false };
  const words = cronstrue.toString(spelt, options);
  // "At 02:30" alone does not say that it is every day.
  return /^At \d\d:/.test(words) ? cronstrue.toString(spelt, { ...options, verbose: true }) : words;
}

function describeTable({ connection, table, incremental }: Source = {}): ScheduleView["table"] {
  return connection && table ? { connection, name: table, incremental: incremental ?? null } : null;
}

export async function readSchedule(actor: Actor, input: OneDataset): Promise<ScheduleView> {
  const dataset = await loadDataset(db(), actor, "viewer", input);
  refuseConsumer(dataset, "schedule");
  const where = { datasetId: dataset.id };
  const schedule = await db().prisma.schedule.findUnique({ where });
  const tasks = schedule
    ? await db().prisma.task.findMany({ where, orderBy: { queuedAt: "desc" }, take: TASKS_SHOWN })
    : [];
  const [newest] = await findEntries(db(), dataset.id, 1);
  const timetable = schedule && timetableOf(schedule);
  const runsAgain = timetable && schedule.nextAt !== null && dataset.health !== "retired";
  const place = schedule && { file: schedule.file, environment: dataset.environment };
  const runners = place ? await findRunners() : [];
  const stranding = place ? describeStranding(runners, place) : undefined;
  return {
    dataset: dataset.name,
    environment: dataset.environment,
    file: schedule?.file ?? (await findContractFile(db(), dataset.id)) ?? null,
    version: schedule?.version ?? null,
    newestVersion: newest?.version ?? null,
    notice: schedule?.version ? await describeUnapplied(dataset.environment, dataset.name, schedule.version) : null,
    obstacle: (await findObstacle(dataset, schedule)) ?? null,
    timetable: timetable ? { ...timetable, words: wordsOf(timetable.cron) } : null,
    next: runsAgain ? nextSlots(timetable, Date.now(), SLOTS_SHOWN).map(isoTime) : [],
    paused: schedule?.pausedAt ? { at: isoTime(schedule.pausedAt), by: schedule.pausedBy ?? "" } : null,
    table: schedule && describeTable((await findRegistered(schedule))?.source),
    runners: place ? takersOf(runners, place) : [],
    stranding: place && stranding ? { because: stranding, command: allowCommand("worker", place.file) } : null,
    tasks: tasks.map((task) => describeTask(task, stranding)),
  };
}
