import { join } from "node:path";
import { buildSync } from "esbuild";
import { type Entrant, lapOf, timeProcess } from "./entrant";
import { type Job, WORK, writeWorkFile } from "./job";
import { countRoutedSql, countSql } from "./sql";

export const BARE = "Bare DuckDB";

export function bareCommand(sql: string): string[] {
  const script = join(WORK, "bare.mjs");
  buildSync({ entryPoints: ["bench/checks/bare-process.ts"], outfile: script });
  return [process.execPath, script, writeWorkFile("bare.sql", sql)];
}

export function bareEntrant(job: Job): Entrant {
  const { format, work, checks, open, route } = job;
  const statements =
    work === "count"
      ? [open.view, countSql(job, checks)]
      : [format === "csv" ? open.table : open.view, route, countRoutedSql(checks)];
  const command = bareCommand(statements.join(";\n"));
  return { tool: BARE, run: () => lapOf(timeProcess(command)) };
}
