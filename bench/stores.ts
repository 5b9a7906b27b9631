import { createHash } from "node:crypto";
import { cpSync, existsSync, mkdtempSync, readFileSync, renameSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseRunRecords } from "@/lib/importers/run-records";
import { INCIDENT_JOBS } from "@/lib/jobs/incidents";
import { MONITOR_JOBS } from "@/lib/jobs/monitors";
import type { ParsedInput } from "@/lib/model/report";
import type { RunRecordInput } from "@/lib/model/run-record";
import { DAY, dayOf, HOUR, isoTime } from "@/lib/model/time";
import { closeStore, openStore } from "@/lib/platform/store/open";
import { SYSTEM } from "@/lib/services/authorise";
import { recordInput } from "@/lib/services/ingest/record";
import { sliceInput } from "@/lib/services/ingest/slices";
import { lineageOf, NIGHTS, runOf } from "./workload";

export const SIZES = { empty: 0, small: 50, large: 5000, huge: 50_000 } as const;
export type Size = keyof typeof SIZES;

/** With all its nights the huge store would take over an hour to build. */
const HUGE_NIGHTS = 5;

/** The stores end a few nights ago, which leaves room for newer runs before any is overdue. */
export const LAST_NIGHT = dayOf(Date.now()) - 5;

export async function record(parsed: ParsedInput): Promise<void> {
  await recordInput(SYSTEM, sliceInput(parsed), {});
}

async function fill(dataDir: string, datasets: number, nights: number): Promise<void> {
  await openStore({ dataDir, allowedFolders: [] });
  const first = LAST_NIGHT - nights + 1;
  const lineage = { runs: [], events: [], lookups: [], definitions: [lineageOf(datasets, first * DAY)] };
  await record({ format: "", unit: "", skipped: [], notes: [], batches: [lineage] });
  // Night by night, so that the file is laid out as a real one would be.
  for (let day = first; day <= LAST_NIGHT && datasets > 0; day++) {
    await record(parseRunRecords(Array.from({ length: datasets }, (_, index) => runOf(index, day, true))));
    if ((day - first) % 20 === 19 && datasets > SIZES.small) console.error(`  ${day - first + 1} of ${nights} nights`);
  }
  await closeStore();
}

/** Adds the nights up to now, and lets the monitors and incidents catch up, as on a server that has been running. */
async function bringUpToDate(dataDir: string, datasets: number): Promise<void> {
  await openStore({ dataDir, allowedFolders: [] });
  for (let day = LAST_NIGHT + 1; day <= dayOf(Date.now() - HOUR); day++)
    await record(parseRunRecords(Array.from({ length: datasets }, (_, index) => runOf(index, day, false))));
  for (const job of [...MONITOR_JOBS, ...INCIDENT_JOBS]) await job.run(new AbortController().signal);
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
  return cached(size, (dataDir) => fill(dataDir, SIZES[size], size === "huge" ? HUGE_NIGHTS : NIGHTS));
}

/** Runs `use` on a throwaway copy of a store that was filled through the real ingest path. */
export async function withStore<Result>(size: Size, use: (dataDir: string) => Promise<Result>): Promise<Result> {
  return withCopy(await filled(size), use);
}

/** The same, with last night's loads in, so that its datasets are not all stale. */
export async function withLiveStore<Result>(size: Size, use: (dataDir: string) => Promise<Result>): Promise<Result> {
  const live = await cached(`${size}-live`, async (dataDir) => {
    cpSync(await filled(size), dataDir, { recursive: true });
    await bringUpToDate(dataDir, SIZES[size]);
  });
  return withCopy(live, use);
}

let writes = 0;

/** A dataset's newest run. */
export function runNow(index: number, withRow: boolean): RunRecordInput {
  return { ...runOf(index, dayOf(Date.now()), withRow), id: `live-${++writes}`, at: isoTime(Date.now()) };
}
