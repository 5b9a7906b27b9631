import pg from "pg";
import { startPostgres } from "@/scripts/postgres";
import { percentile, printTable } from "../measure";
import type { Size } from "../stores";
import { WAREHOUSE_TABLES } from "./furnish";
import { listReads } from "./reads";
import { type Subject, withSubjects } from "./subject";
import { NEW_DATASET, ONE_RUN, WRITES, type Write } from "./writes";

const COMPARED: Size[] = ["small", "large", "huge"];
const WARM_UP = 4;
const SAMPLES = 20;
const EMPTY_PAGE = "/import";
const TARGET = 2;
/** Those that work from the whole graph or from every name. */
const AFTER_NEW_DATASET = ["/", "/datasets", "/datasets/{name}", "/lineage?dataset={name}", "/api/v1/search?q={word}"];

type Row = Record<string, string>;
type Timer = (subject: Subject, turn: number) => Promise<number>;

/** The median and p95 on each store. They take turns, so that whatever else the machine does falls on all. */
async function compare(subjects: Subject[], time: Timer): Promise<{ median: number; p95: number }[]> {
  const times = subjects.map((): number[] => []);
  for (let turn = 1; turn <= WARM_UP + SAMPLES; turn++) {
    for (const [position, subject] of subjects.entries()) times[position]?.push(await time(subject, turn));
  }
  return times.map((each) => ({
    median: percentile(each.slice(WARM_UP), 0.5),
    p95: percentile(each.slice(WARM_UP), 0.95),
  }));
}

async function cellsFor(subjects: Subject[], time: Timer, when = ""): Promise<Row> {
  const figures = await compare(subjects, time);
  const [small, large] = figures.map(({ p95 }) => p95);
  return {
    ...Object.fromEntries(
      figures.map(({ median, p95 }, at) => [subjects[at]?.size + when, `${median.toFixed(1)} / ${p95.toFixed(1)}`]),
    ),
    [`large / small${when}`]: `${((large ?? 0) / (small ?? 0)).toFixed(1)}x`,
  };
}

function readAfter(write: Write, path: string): Timer {
  return (subject, turn) => subject.write(write, turn).then(() => subject.read(path, turn));
}

async function tabulate<Case>(title: string, cases: Case[], rowOf: (each: Case) => Promise<Row>): Promise<void> {
  const rows: Row[] = [];
  for (const each of cases) {
    try {
      rows.push(await rowOf(each));
      console.error(Object.values(rows.at(-1) ?? {}).join("  "));
    } catch (error) {
      console.error(`Not timed: ${error}`);
      process.exitCode = 1;
    }
  }
  if (rows.length === 0) return;
  printTable(`${title}: median / p95 of ${SAMPLES}, in ms. Ratios are of the p95.`, rows);
  for (const column of Object.keys(rows[0] ?? {}).filter((name) => name.startsWith("large / small"))) {
    const within = rows.filter((row) => Number.parseFloat(row[column] ?? "") <= TARGET).length;
    console.log(`\n${column}: ${within} of ${rows.length} are within ${TARGET}x.`);
  }
}

async function measure(subjects: Subject[], only: RegExp): Promise<void> {
  const isChosen = (name: string): boolean => only.test(name);
  await tabulate("Reads", listReads().filter(isChosen), async (path) => {
    const first: number[] = [];
    for (const subject of subjects) first.push(await subject.read(path, 0));
    return {
      Request: `\`${path}\``,
      ...(await cellsFor(subjects, (subject, turn) => subject.read(path, turn))),
      ...(await cellsFor(subjects, readAfter(ONE_RUN, path), ", after a run")),
      "First request": first.map((ms) => ms.toFixed(0)).join(", "),
    };
  });
  await tabulate(
    "Writes",
    WRITES.filter(({ path }) => isChosen(path)),
    async (write) => ({ Write: write.name, ...(await cellsFor(subjects, (each, turn) => each.write(write, turn))) }),
  );
  await tabulate("Reads after a new dataset with an input", AFTER_NEW_DATASET.filter(isChosen), async (path) => ({
    Request: `\`${path}\``,
    ...(await cellsFor(subjects, readAfter(NEW_DATASET, path))),
  }));
  const [empty] = await compare(subjects, (subject, turn) => subject.read(EMPTY_PAGE, turn));
  console.log(`\nAn empty signed-in page: p95 of ${empty?.p95.toFixed(1)} ms.`);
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
