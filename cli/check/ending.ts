// Node's exit waits for the statement that DuckDB is running, however long that takes. A signal does not.

import { EXIT } from "@/cli/exit";
import { printProblem } from "@/cli/terminal";
import { hasRunaway } from "@/lib/engine/duckdb/watchdog";

/** The other listeners for "exit" come first, and remove the files that hold rows. */
function endBy(signal: NodeJS.Signals): void {
  process.once("exit", () => process.kill(process.pid, signal));
  process.exit(EXIT.couldNotTell);
}

export function tidyUpOnSignals(): void {
  for (const signal of ["SIGINT", "SIGTERM"] as const) process.once(signal, () => endBy(signal));
}

export function endWith(code: number): void {
  process.exitCode = code;
  if (!hasRunaway()) return;
  printProblem("A function in the contract's SQL cannot be interrupted, so this process ends by a kill.");
  process.stdout.write("", () => endBy("SIGKILL"));
}
