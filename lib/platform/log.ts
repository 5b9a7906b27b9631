import pino from "pino";
import { outageOf } from "./outage";

/** JSON lines on stderr. Never log a request body or a row's values. */
export const log = pino({ level: process.env.SLUICE_LOG_LEVEL || "info", base: undefined }, process.stderr);

/** An unexpected error can quote the data that it choked on, so only its kind and place are logged. */
export function logFailure(error: unknown, what: string): void {
  const { name, code, stack } = error as NodeJS.ErrnoException;
  const cause = outageOf(error)?.message;
  log.error(cause ? { cause } : { name, code, stack: stack?.split("\n").filter((line) => /^\s+at /.test(line)) }, what);
}
