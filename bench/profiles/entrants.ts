// Each tool profiles a file in a process of its own, and gives each column's count of nulls.
import { quoteText } from "@/lib/engine/sql";
import type { Profile } from "@/lib/model/profile/schema";
import { pythonWith } from "@/scripts/python";
import { bareCommand } from "../checks/bare";
import { type Entrant, type Lap, lapOf, timeProcess } from "../checks/entrant";
import { CAP_SECONDS } from "../checks/peers";

// It imports pkg_resources, which newer releases of setuptools lack.
const YDATA = {
  tool: "ydata-profiling",
  packages: ["ydata-profiling==4.18.4", "pyarrow==21.0.0", "setuptools==80.9.0"],
};

export function sluiceEntrant(tool: string, args: string[]): Entrant {
  function run(): Lap {
    const { seconds, stdout = "" } = timeProcess([
      process.execPath,
      "dist/sluice.js",
      "profile",
      ...args,
      "--json",
      "--no-report",
    ]);
    const { columns }: Profile = JSON.parse(stdout);
    return { seconds, counts: Object.fromEntries(columns.map(({ name, nulls }) => [name, nulls])) };
  }
  return { tool, run };
}

/** It gives nulls only as a rounded share, so they are not compared. */
export function summarizeEntrant(file: string): Entrant {
  const command = bareCommand(`SUMMARIZE FROM ${quoteText(file)}`);
  return { tool: "DuckDB SUMMARIZE", run: () => ({ seconds: timeProcess(command).seconds }) };
}

export function ydataEntrant(file: string): Entrant {
  const command = [pythonWith(YDATA.packages), "bench/profiles/run_ydata.py", file];
  const env = { YDATA_PROFILING_NO_ANALYTICS: "true", YDATA_SUPPRESS_BANNER: "1", PYTHONDONTWRITEBYTECODE: "1" };
  return { tool: YDATA.tool, run: () => lapOf(timeProcess(command, { env, capSeconds: CAP_SECONDS })) };
}
