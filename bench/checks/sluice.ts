import { rmSync } from "node:fs";
import { join } from "node:path";
import { stringify } from "yaml";
import type { RunRecordInput } from "@/lib/model/run-record";
import { type Counts, type Entrant, type Lap, timeProcess } from "./entrant";
import { type Job, WORK, writeWorkFile } from "./job";
import { measuringPeak } from "./peak";
import { type Check, KEY } from "./tables";

export const SLUICE = "Sluice";

/** The key's own checks come from the contract's `key`. */
function expectationOf(check: Check): object {
  const { test: _, ...shorthands } = check;
  const { name, column } = check;
  if (check.test === "required") return { name, column, required: true };
  if (check.test === "length") return { name, column, minLength: check.min, maxLength: check.max };
  if (check.test === "notBefore") return { name, condition: `${column} >= ${check.other}` };
  return shorthands;
}

function commandFor({ file, types, checks, url }: Job): string[] {
  const contract = {
    dataset: "bench.orders",
    source: url ? { connection: "bench", table: "data" } : { path: file },
    key: KEY,
    columns: Object.fromEntries(Object.entries(types).map(([name, type]) => [name, { type }])),
    expectations: checks
      .filter(({ column }) => column !== KEY)
      .map((check) => ({ ...expectationOf(check), action: "quarantine" })),
    rowCount: { min: 1 },
  };
  const path = writeWorkFile("contract.yml", stringify(contract, { aliasDuplicateObjects: false }));
  return [process.execPath, "dist/sluice.js", "check", path];
}

/** Forgets earlier runs, so that each meets the file as a new delivery. An audit of a table with bad rows exits 1. */
function runAfresh({ url = "" }: Job, command: string[]): ReturnType<typeof timeProcess> {
  const dataDir = join(WORK, "sluice");
  rmSync(dataDir, { recursive: true, force: true });
  return timeProcess(command, {
    env: { SLUICE_DATA_DIR: dataDir, SLUICE_CONNECTION_BENCH: url },
    exitCode: url ? 1 : 0,
  });
}

/** Not timed: `--json` also collects the quarantined rows, which no tool does when it only counts. */
export function sluiceCounts(job: Job): { counts: Counts; quarantined: number } {
  const { stdout = "" } = runAfresh(job, [...commandFor(job), "--dry-run", "--json"]);
  const [{ rows, total, checks }]: [RunRecordInput] = JSON.parse(stdout).runs;
  const failed = Object.fromEntries((checks ?? []).map(({ name, failed }) => [name, Number(failed)]));
  return { counts: { ...failed, row_count: Number(rows?.received ?? total) }, quarantined: Number(rows?.quarantined) };
}

export function sluiceEntrant(job: Job): Entrant {
  const flags = job.work === "write" ? ["--out", job.out, "--no-report"] : ["--dry-run"];
  const { command, peakMib } = measuringPeak([...commandFor(job), ...flags]);
  const run = (): Lap => ({ seconds: runAfresh(job, command).seconds, peakMib: peakMib() });
  return { tool: SLUICE, run };
}
