import pg from "pg";
import { startPostgres } from "@/scripts/postgres";
import { percentile } from "../measure";
import type { Size } from "../stores";
import { WAREHOUSE_TABLES } from "./furnish";
import { listReads } from "./reads";
import { type BySize, report, rowOf, SAMPLES, type Timing } from "./report";
import { type Subject, withSubjects } from "./subject";
import { NEW_DATASET, ONE_RUN, WRITES, type Write } from "./writes";

const COMPARED: Size[] = ["small", "large", "huge"];
const WARM_UP = 3;
const SAMPLES_AFTER_RUN = 7;
const EMPTY_PAGE = "/import";
/** Those that work from the whole graph or from every name. */
const AFTER_NEW_DATASET = ["/", "/datasets", "/datasets/{name}", "/lineage?dataset={name}", "/api/v1/search?q={word}"];

type Timer = (subject: Subject, turn: number) => Promise<number>;

/** A percentile on each store. They take turns, so that whatever else the machine does falls on all. */
async function compare(subjects: Subject[], time: Timer, turns: number, share: number): Promise<BySize> {
  const times = subjects.map((): number[] => []);
  for (let turn = 0; turn < turns; turn++) {
    for (const [position, subject] of subjects.entries()) times[position]?.push(await time(subject, turn));
  }
  return times.map((each) => percentile(each, share)) as BySize;
}

async function warmP95(subjects: Subject[], time: Timer): Promise<BySize> {
  await compare(subjects, (subject, turn) => time(subject, SAMPLES + turn), WARM_UP, 1);
  return compare(subjects, time, SAMPLES, 0.95);
}

function readAfter(write: Write, path: string): Timer {
  return (subject, turn) => subject.write(write, turn).then(() => subject.read(path, turn));
}

/** Each one's figures go to stderr as they come. */
async function timeEach<Case>(cases: Case[], time: (each: Case) => Promise<Timing>): Promise<Timing[]> {
  const timings: Timing[] = [];
  for (const each of cases) {
    try {
      const timing = await time(each);
      timings.push(timing);
      console.error(Object.values(rowOf(timing)).join(" | "));
    } catch (error) {
      console.error(`Not timed: ${error}`);
      process.exitCode = 1;
    }
  }
  return timings;
}

async function measure(subjects: Subject[], only: RegExp): Promise<void> {
  const isChosen = (name: string): boolean => only.test(name);
  const reads = await timeEach(listReads().filter(isChosen), async (path) => {
    const read: Timer = (subject, turn) => subject.read(path, turn);
    const first = await compare(subjects, read, 1, 1);
    const p95 = await warmP95(subjects, read);
    const afterRun = await compare(subjects, readAfter(ONE_RUN, path), SAMPLES_AFTER_RUN, 0.5);
    return { name: `\`${path}\``, p95, more: { "After a run, median": afterRun, "First request": first } };
  });
  const [, emptyPage] = await warmP95(subjects, (subject, turn) => subject.read(EMPTY_PAGE, turn));
  const writes = await timeEach(
    WRITES.filter(({ path }) => isChosen(path)),
    async (write) => ({ name: write.name, p95: await warmP95(subjects, (each, turn) => each.write(write, turn)) }),
  );
  const afterNew = await timeEach(AFTER_NEW_DATASET.filter(isChosen), async (path) => ({
    name: `\`${path}\``,
    p95: await warmP95(subjects, readAfter(NEW_DATASET, path)),
  }));
  report("Reads", reads, emptyPage);
  report("Writes", writes, emptyPage);
  report("Reads after a new dataset with an input", afterNew, emptyPage);
  console.log(`\nAn empty signed-in page: p95 of ${emptyPage.toFixed(1)} ms.`);
  console.log(
    `Peak memory: ${subjects.map(({ size, server }) => `${size} ${server.peakMib().toFixed(0)} MiB`).join(", ")}.`,
  );
}

/** `only` is a regular expression for the paths to time. */
export async function benchRequests(only = ""): Promise<void> {
  const warehouse = await startPostgres();
  try {
    const client = new pg.Client(warehouse.url);
    await client.connect();
    await client.query(WAREHOUSE_TABLES).finally(() => client.end());
    await withSubjects(COMPARED, warehouse.url, (subjects) => measure(subjects, new RegExp(only)));
  } finally {
    warehouse.stop();
  }
}
