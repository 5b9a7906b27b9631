import type { Answer } from "@/lib/engine/warehouse/connectors/http";
import { type Trouble, WarehouseError } from "@/lib/engine/warehouse/warehouse";

export interface Failure {
  error_code?: string;
  message?: string;
}

/** By the error's code and class, or a Java exception's name. The words stand in for a message that may hold values. */
const TROUBLES: [RegExp, Trouble, string][] = [
  [/DEADLINE_EXCEEDED|QUERY_EXECUTION_TIMEOUT|has been timed out/, "timeout", "it ran past the warehouse's time limit"],
  [/Inline byte limit exceeded/i, "resources", "its answer is over the 25 MiB that come inline"],
  [
    /RESOURCE_EXHAUSTED|OUT_OF_MEMORY|OutOfMemoryError|maxResultSize/,
    "resources",
    "the warehouse ran out of resources",
  ],
  [/TEMPORARILY_UNAVAILABLE|SERVICE_UNDER_MAINTENANCE/, "down", "the warehouse is unavailable"],
];

const DENIED = /^(INSUFFICIENT_PERMISSIONS|PERMISSION_DENIED|UNAUTHORIZED_ACCESS)/;
/** Classes 42 and 0A are the analyser's, apart from these, which name a value or a row. */
const VALUE_CLASSES =
  /^(CAST_|MALFORMED_|DATATYPE_MISMATCH\.(INVALID|VALUE)|INVALID_TYPED|INVALID_SQL_ARG|USER_RAISED)/;

/** A statement that writes has rows' values in it, which the analyser quotes with the expression at fault. */
export function statementError(
  id: string,
  { error_code = "", message = "" }: Failure,
  writable?: boolean,
): WarehouseError {
  const errorClass = /^\s*\[([A-Z_\d.]+)\]/.exec(message)?.[1] ?? "";
  // What follows is the statement and its plan.
  const said = message
    .trim()
    .replace(/\s*(SQLSTATE: |== SQL|\n\n).*/s, "")
    .replaceAll("\n", " ");
  if (DENIED.test(errorClass || said) || DENIED.test(error_code)) return new WarehouseError("denied", said);
  const known = TROUBLES.find(([pattern]) => pattern.test(`${error_code} ${errorClass || said}`));
  if (known) return new WarehouseError(known[1], `Databricks stopped statement ${id}: ${known[2]}.`);
  const states = message.match(/(?<=SQLSTATE: )\w{5}/g);
  const isCompiling = states?.every((state) => /^(42|0A)/.test(state)) && !VALUE_CLASSES.test(errorClass);
  if (isCompiling && (!writable || /NOT_FOUND|ALREADY_EXISTS|^UNRESOLVED|^UNSUPPORTED/.test(errorClass)))
    return new WarehouseError("statement", said);
  const cause = errorClass || error_code || "no cause was given";
  return new WarehouseError(
    "statement",
    `Databricks stopped statement ${id}: ${cause}. Its own message may quote a value, and is in the query history.`,
  );
}

export function refusal({ status, body }: Answer): WarehouseError {
  const message = /"(?:message|error_description)"\s*:\s*"((?:[^"\\]|\\.){1,300})"/.exec(body)?.[1];
  const said = message ? `: ${message}` : ".";
  if (status === 401 || status === 403)
    return new WarehouseError("down", `Databricks refused the sign-in (HTTP ${status})${said}`);
  return new WarehouseError(status === 429 ? "resources" : "down", `Databricks answered HTTP ${status}${said}`);
}
