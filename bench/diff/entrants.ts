import { join } from "node:path";
import { stringify } from "yaml";
import type { Diff } from "@/lib/model/diff/schema";
import { pythonWith } from "@/scripts/python";
import { type Lap, lapOf, timeProcess } from "../checks/entrant";
import { WORK, writeWorkFile } from "../checks/job";
import { measuringPeak } from "../checks/peak";
import { COLUMNS } from "./tables";

export type Sides = [a: { url: string; table: string }, b: { url: string; table: string }];

export interface SetUp {
  algorithm: "joindiff" | "hashdiff";
  threads: number;
  factor: number;
  threshold: number;
}

const THRESHOLD = 16_384;

export const SET_UPS: SetUp[] = [
  { algorithm: "joindiff", threads: 2, factor: 32, threshold: THRESHOLD },
  { algorithm: "joindiff", threads: 4, factor: 32, threshold: THRESHOLD },
  { algorithm: "hashdiff", threads: 2, factor: 32, threshold: THRESHOLD },
  { algorithm: "hashdiff", threads: 4, factor: 256, threshold: 65_536 },
];

export function describeSetUp({ algorithm, threads, factor, threshold }: SetUp): string {
  return `${algorithm}, ${threads} threads${algorithm === "hashdiff" ? `, factor ${factor}, threshold ${threshold}` : ""}`;
}

export function runReladiff(sides: Sides, setUp: SetUp, capSeconds: number): Lap {
  const python = pythonWith(["reladiff==0.6.0", "psycopg2-binary==2.9.13"]);
  const job = JSON.stringify({ ...setUp, sides, columns: COLUMNS });
  // The settings that Sluice gives its own session.
  const env = { PGOPTIONS: "-c jit=off -c work_mem=64MB" };
  return lapOf(timeProcess([python, "bench/diff/run_reladiff.py", job], { env, capSeconds }));
}

/** With a contract that clears every column, so that it also collects examples. */
export function runSluice([a, b]: Sides): Lap {
  const columns = Object.fromEntries(["id", ...COLUMNS].map((name) => [name, {}]));
  const contract = writeWorkFile("diff.yml", stringify({ dataset: "bench.orders", key: ["id"], columns }));
  const options = ["--contract", contract, "--json", "--no-report"];
  const { command, peakMib } = measuringPeak([
    process.execPath,
    "dist/sluice.js",
    "diff",
    `a:${a.table}`,
    `b:${b.table}`,
    ...options,
  ]);
  const env = { SLUICE_DATA_DIR: join(WORK, "sluice"), SLUICE_CONNECTION_A: a.url, SLUICE_CONNECTION_B: b.url };
  const { seconds, stdout = "" } = timeProcess(command, { env, exitCode: 1 });
  const diff: Diff = JSON.parse(stdout);
  return { seconds, peakMib: peakMib(), counts: { onlyA: diff.a.only, onlyB: diff.b.only, changed: diff.changed } };
}
