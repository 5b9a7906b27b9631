import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Case } from "./cases";
import { CACHE, dataFile } from "./data";
import { openSql, routeSql } from "./sql";
import { type Check, tableOf } from "./tables";

/** A case made ready to run. The peers read it as JSON: see peers/job.py. */
export interface Job extends Case {
  file: string;
  types: Record<string, string>;
  checks: Check[];
  out: string;
  open: Record<"view" | "table", string>;
  route: string;
  /** Set where the rows are in the table `data` of this PostgreSQL, and are checked there. */
  url?: string;
}

/** Left in place after a run, so that a command can be repeated under a profiler. */
export const WORK = join(CACHE, "work");

export function writeWorkFile(name: string, text: string): string {
  mkdirSync(WORK, { recursive: true });
  writeFileSync(join(WORK, name), text);
  return join(WORK, name);
}

export function clearOutputs({ out }: Job): void {
  rmSync(out, { recursive: true, force: true });
  mkdirSync(out, { recursive: true });
}

export async function jobOf(subject: Case): Promise<Job> {
  const file = await dataFile(subject);
  const columns = tableOf(subject);
  const checks = columns.flatMap((column) => column.checks);
  const out = join(WORK, "out");
  return {
    ...subject,
    file,
    types: Object.fromEntries(columns.map(({ name, type }) => [name, type])),
    checks,
    out,
    open: openSql(subject, file, columns),
    route: routeSql(subject, columns, checks, out),
  };
}
