import { createHash } from "node:crypto";
import { cpSync, existsSync, mkdtempSync, readFileSync, renameSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseRunRecords } from "@/lib/importers/run-records";
import type { ParsedInput } from "@/lib/model/report";
import { DAY, dayOf } from "@/lib/model/time";
import { closeStore, openStore } from "@/lib/platform/store/open";
import { SYSTEM } from "@/lib/services/authorise";
import { recordInput } from "@/lib/services/ingest/record";
import { sliceInput } from "@/lib/services/ingest/slices";
import { lineageOf, NIGHTS, runOf } from "./workload";

export const SIZES = { empty: 0, small: 50, large: 5000 } as const;
export type Size = keyof typeof SIZES;

/** The stores end a few nights ago, which leaves room for newer runs before any is overdue. */
export const LAST_NIGHT = dayOf(Date.now()) - 5;

export async function record(parsed: ParsedInput): Promise<void> {
  await recordInput(SYSTEM, sliceInput(parsed), {});
}

async function fill(dataDir: string, datasets: number): Promise<void> {
  await openStore({ dataDir, allowedFolders: [] });
  const first = LAST_NIGHT - NIGHTS + 1;
  const lineage = { runs: [], events: [], lookups: [], definitions: [lineageOf(datasets, first * DAY)] };
  await record({ format: "", unit: "", skipped: [], notes: [], batches: [lineage] });
  // Night by night, so that the file is laid out as a real one would be.
  for (let day = first; day <= LAST_NIGHT && datasets > 0; day++) {
    await record(parseRunRecords(Array.from({ length: datasets }, (_, index) => runOf(index, day, true))));
    if ((day - first) % 20 === 19 && datasets > SIZES.small) console.error(`  ${day - first + 1} of ${NIGHTS} nights`);
  }
  await closeStore();
}

/** Runs `use` on a throwaway copy of a store. The original is built through the real ingest path, once a day. */
export async function withStore<Result>(size: Size, use: (dataDir: string) => Promise<Result>): Promise<Result> {
  const sources = ["prisma/migrations/schema.snapshot", "bench/workload.ts"].map((path) => readFileSync(path, "utf8"));
  const folder = `.cache/bench/${size}`;
  const original = join(folder, createHash("sha1").update(`${sources} ${LAST_NIGHT}`).digest("hex"));
  if (!existsSync(original)) {
    console.error(`Building the ${size} store…`);
    rmSync(folder, { recursive: true, force: true });
    await fill(join(folder, "unfinished"), SIZES[size]);
    renameSync(join(folder, "unfinished"), original);
  }
  const dataDir = mkdtempSync(join(tmpdir(), "sluice-bench-"));
  try {
    cpSync(original, dataDir, { recursive: true });
    return await use(dataDir);
  } finally {
    rmSync(dataDir, { recursive: true });
  }
}
