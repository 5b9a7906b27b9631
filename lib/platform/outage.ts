// Failures of what Sluice stands on. They are no bug and no fault of the input, and they pass when their cause does.
// They stay raw until they are shown, since much code takes a SluiceError for a final answer.
import { diskIsFull, SluiceError } from "@/lib/model/errors";
import { readSettings } from "./settings";

interface DriverFailure {
  kind?: string;
  code?: unknown;
  originalCode?: string;
  message?: string;
  originalMessage?: string;
}

/** SQLSTATEs: a broken connection, a server that stops or starts, one with no connection to spare, and a standby. */
const REFUSAL = /^(08...|57P0[1-35]|53300|25006)$/;
/** The driver gives these no code. */
const LOST =
  /^(Connection terminated|Client has encountered a connection error|timeout exceeded when trying to connect)/;
const UNREACHABLE = /^(DatabaseNotReachable|ConnectionClosed|SocketTimeout)$/;

/** Prisma wraps a driver's error twice, once or not at all, by where it was thrown. */
function unwrap(error: unknown): { kind: string; code: string; message: string } {
  const outer = Object(error) as Error & { meta?: { driverAdapterError?: Error } };
  const wrapper = outer.meta?.driverAdapterError ?? outer;
  const failure = (wrapper.name === "DriverAdapterError" ? wrapper.cause : wrapper) as DriverFailure;
  return {
    kind: failure.kind ?? "",
    code: String(failure.originalCode ?? failure.code),
    message: failure.originalMessage ?? failure.message ?? "",
  };
}

export function isPostgresFull(error: unknown): boolean {
  return unwrap(error).code === "53100";
}

function postgresOutage(error: unknown): string | undefined {
  const { kind, code, message } = unwrap(error);
  if (isPostgresFull(error)) return "The disk of the PostgreSQL store is full. Make room on it.";
  if (REFUSAL.test(code)) return `The PostgreSQL store is not available: ${message}.`;
  if (UNREACHABLE.test(kind) || LOST.test(message) || code === "EPIPE")
    return "The PostgreSQL store is not available: it is down, restarting or out of reach.";
  return undefined;
}

export function storeOutageOf(error: unknown): SluiceError | undefined {
  const { dataDir, databaseUrl } = readSettings();
  if (databaseUrl) {
    const because = postgresOutage(error);
    return because ? new SluiceError("unavailable", because) : undefined;
  }
  const { message } = unwrap(error);
  if (message === "database or disk is full") return diskIsFull(dataDir);
  if (message !== "disk I/O error") return undefined;
  return new SluiceError("unavailable", `The disk that holds ${dataDir} fails, or a quota or size limit is reached.`);
}

/** The store's, or a full disk under the data folder, which is where the server writes its files. */
export function outageOf(error: unknown): SluiceError | undefined {
  return /^(ENOSPC|EDQUOT)$/.test(unwrap(error).code) ? diskIsFull(readSettings().dataDir) : storeOutageOf(error);
}
