// Node's exit waits for the statement that DuckDB is running, however long that takes. A signal does not.

import { EXIT } from "@/cli/exit";
import { printProblem } from "@/cli/terminal";
import { hasRunaway } from "@/lib/engine/duckdb/watchdog";
import { SluiceError } from "@/lib/model/errors";

type Execve = (file: string, args: string[], env: object) => never;

/** The other listeners for "exit" come first, and remove the files that hold rows. */
function endBy(end: () => void): void {
  process.once("exit", end);
  process.exit(EXIT.couldNotTell);
}

/** Long enough for a warehouse to be told to cancel. */
const CANCEL_MS = 3000;

/** Gives a signal that aborts first. If `isHeeded`, a query in a warehouse has a moment to be cancelled. */
export function tidyUpOnSignals(isHeeded = false): AbortSignal {
  const stopping = new AbortController();
  for (const signal of ["SIGINT", "SIGTERM"] as const) {
    process.once(signal, () => {
      const end = (): void => endBy(() => process.kill(process.pid, signal));
      if (!isHeeded) return end();
      process.once("exit", () => process.kill(process.pid, signal));
      stopping.abort(new SluiceError("unavailable", "The check was interrupted."));
      setTimeout(end, CANCEL_MS);
    });
  }
  return stopping.signal;
}

/** Replacing the process ends its threads and keeps an exit code. Node can from 22.15, but not on Windows. */
function abandonThreads(code: number): void {
  if (process.platform !== "win32")
    (process as { execve?: Execve }).execve?.(process.execPath, ["sluice", "-e", `process.exit(${code})`], {});
  printProblem("A function in the contract's SQL cannot be interrupted, so this process ends by a kill.");
  process.kill(process.pid, "SIGKILL");
}

export function endWith(code: number): void {
  process.exitCode = code;
  if (hasRunaway()) process.stdout.write("", () => endBy(() => abandonThreads(code)));
}
