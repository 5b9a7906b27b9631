import { createHash } from "node:crypto";
import { cpSync, existsSync, mkdtempSync, readFileSync, renameSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseRunRecords } from "@/lib/importers/run-records";
import { chunksOf } from "@/lib/model/collections";
import type { ParsedInput } from "@/lib/model/report";
import type { RunRecordInput } from "@/lib/model/run-record";
import { DAY, dayOf, HOUR, isoTime } from "@/lib/model/time";
import { db } from "@/lib/platform/store/current";
import { closeStore, openStore } from "@/lib/platform/store/open";
import { SYSTEM } from "@/lib/services/authorise";
import { judgeAgain } from "@/lib/services/health/sweep";
import { notifyOfIncidents } from "@/lib/services/incidents/notify";
import { recordInput } from "@/lib/services/ingest/record";
import { sliceInput } from "@/lib/services/ingest/slices";
import { runMonitors } from "@/lib/services/monitors/run";
import { startPostgres } from "@/scripts/postgres";
import { lineageOf, NIGHTS, runOf } from "./workload";

export const SIZES = { empty: 0, small: 50, large: 5000, huge: 50_000 } as const;
export type Size = keyof typeof SIZES;

/** With all its nights the huge store would take over an hour to build. */
const HUGE_NIGHTS = 5;

/** The newest nights come one by one, so that they lie in the file as real ones would. A backfill is quicker. */
const NIGHTLY = 15;
const BACKFILLED_AT_ONCE = 20;
const DATASETS_PER_REQUEST = 500;

/** The stores end a few nights ago, which leaves room for newer runs before any is overdue. */
export const LAST_NIGHT = dayOf(Date.now()) - 5;

interface Place {
  dataDir: string;
  databaseUrl?: string;
}

export async function record(parsed: ParsedInput): Promise<void> {
  await recordInput(SYSTEM, sliceInput(parsed), {});
}

/** Sends these nights together, as a backfill does. */
async function load(datasets: number, days: number[], withRows: boolean): Promise<void> {
  const indexes = Array.from({ length: datasets }, (_, index) => index);
  for (const some of chunksOf(indexes, DATASETS_PER_REQUEST))
    await record(parseRunRecords(some.flatMap((index) => days.map((day) => runOf(index, day, withRows)))));
}

function daysFrom(first: number, last: number): number[] {
  return Array.from({ length: last - first + 1 }, (_, night) => first + night);
}

async function fill(place: Place, datasets: number, nights: number): Promise<void> {
  await openStore({ ...place, allowedFolders: [] });
  const first = LAST_NIGHT - nights + 1;
  const lineage = { runs: [], events: [], lookups: [], definitions: [lineageOf(datasets, first * DAY)] };
  await record({ format: "", unit: "", skipped: [], notes: [], batches: [lineage] });
  const days = daysFrom(first, LAST_NIGHT);
  const nightly = nights > NIGHTLY ? days.splice(-NIGHTLY) : [];
  for (const some of [...chunksOf(days, BACKFILLED_AT_ONCE), ...chunksOf(nightly, 1)]) {
    await load(datasets, some, true);
    if (datasets > SIZES.small) console.error(`  ${(some.at(-1) ?? 0) - first + 1} of ${nights} nights`);
  }
  await db().prisma.faultNote.deleteMany();
  await closeStore();
}

/** Opens incidents for what fails now, and none for the nights that were only loaded. */
async function beginIncidents(): Promise<void> {
  await db().prisma.faultNote.deleteMany();
  const failing = await db().prisma.dataset.findMany({ where: { faults: { not: null } }, select: { id: true } });
  await judgeAgain(failing.map(({ id }) => id));
  await notifyOfIncidents();
}

/** Adds the nights up to now, and lets the monitors and incidents catch up, as on a server that has been running. */
async function bringUpToDate(place: Place, datasets: number): Promise<void> {
  await openStore({ ...place, allowedFolders: [] });
  await load(datasets, daysFrom(LAST_NIGHT + 1, dayOf(Date.now() - HOUR)), false);
  await runMonitors();
  await beginIncidents();
  await closeStore();
}

/** Built once a day. */
async function cached(name: string, build: (dataDir: string) => Promise<void>): Promise<string> {
  const sources = ["prisma/migrations/schema.snapshot", "bench/workload.ts"].map((path) => readFileSync(path, "utf8"));
  const folder = `.cache/bench/${name}`;
  const original = join(folder, createHash("sha1").update(`${sources} ${LAST_NIGHT}`).digest("hex"));
  if (existsSync(original)) return original;
  console.error(`Building the ${name} store…`);
  rmSync(folder, { recursive: true, force: true });
  await build(join(folder, "unfinished"));
  renameSync(join(folder, "unfinished"), original);
  return original;
}

async function withCopy<Result>(original: string, use: (dataDir: string) => Promise<Result>): Promise<Result> {
  const dataDir = mkdtempSync(join(tmpdir(), "sluice-bench-"));
  try {
    cpSync(original, dataDir, { recursive: true });
    return await use(dataDir);
  } finally {
    rmSync(dataDir, { recursive: true });
  }
}

function filled(size: Size): Promise<string> {
  return cached(size, (dataDir) => fill({ dataDir }, SIZES[size], size === "huge" ? HUGE_NIGHTS : NIGHTS));
}

/** Runs `use` on a throwaway copy of a store that was filled through the real ingest path. */
export async function withStore<Result>(size: Size, use: (dataDir: string) => Promise<Result>): Promise<Result> {
  return withCopy(await filled(size), use);
}

/** The same, with last night's loads in, so that its datasets are not all stale. */
export async function withLiveStore<Result>(size: Size, use: (dataDir: string) => Promise<Result>): Promise<Result> {
  const live = await cached(`${size}-live`, async (dataDir) => {
    cpSync(await filled(size), dataDir, { recursive: true });
    await bringUpToDate({ dataDir }, SIZES[size]);
  });
  return withCopy(live, use);
}

/** A throwaway PostgreSQL store, which is filled each time and so has only the last few nights. */
export async function withPostgresStore<Result>(
  datasets: number,
  use: (place: Required<Place>) => Promise<Result>,
): Promise<Result> {
  const postgres = await startPostgres({ fsync: true });
  const place = { dataDir: mkdtempSync(join(tmpdir(), "sluice-bench-")), databaseUrl: postgres.url };
  try {
    await fill(place, datasets, 1);
    await bringUpToDate(place, datasets);
    return await use(place);
  } finally {
    postgres.stop();
    rmSync(place.dataDir, { recursive: true });
  }
}

let writes = 0;

/** A dataset's newest run. */
export function runNow(index: number, withRow: boolean): RunRecordInput {
  return { ...runOf(index, dayOf(Date.now()), withRow), id: `live-${++writes}`, at: isoTime(Date.now()) };
}
