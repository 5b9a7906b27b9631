import type { QueryError } from "trino-client";
import type { Answer } from "@/lib/engine/warehouse/connectors/http";
import { type Trouble, WarehouseError } from "@/lib/engine/warehouse/warehouse";

/** By the error's name. Trino's messages for these hold no values. */
const TROUBLES: [RegExp, Trouble][] = [
  [/^(PERMISSION_DENIED|READ_ONLY_VIOLATION)$/, "denied"],
  [/^EXCEEDED_(TIME|CPU)_LIMIT$|^ABANDONED_QUERY$/, "timeout"],
  [/^EXCEEDED_(?!FUNCTION)|OUT_OF_MEMORY|INSUFFICIENT_RESOURCES|^QUERY_QUEUE_FULL$/, "resources"],
  [/^SERVER_(STARTING_UP|SHUTTING_DOWN)$|^NO_NODES_AVAILABLE$|^(USER_CANCELED|ADMINISTRATIVELY_\w+)$/, "down"],
  [
    /^(REMOTE_HOST_GONE|REMOTE_TASK_MISMATCH|PAGE_TRANSPORT_TIMEOUT|TOO_MANY_REQUESTS_FAILED|\w+_METASTORE_ERROR)$/,
    "down",
  ],
  [/_NOT_FOUND$|ALREADY_EXISTS$|^(TYPE_MISMATCH|INVALID_SESSION_PROPERTY|QUERY_TEXT_TOO_LARGE)$/, "statement"],
  [/^(MISSING_\w+|CONSTRAINT_VIOLATION|SUBQUERY_MULTIPLE_ROWS|MERGE_TARGET_ROW_MULTIPLE_MATCHES)$/, "statement"],
];

export class TrinoError extends WarehouseError {
  constructor(
    readonly errorName: string,
    trouble: Trouble,
    message: string,
  ) {
    super(trouble, message);
  }
}

/** A statement that writes has rows' values in it, so even what the analyser says of a literal may quote one. */
export function trinoError(queryId: string, error: QueryError, writable?: boolean): TrinoError {
  const { errorName, errorType, message } = error;
  const trouble = TROUBLES.find(([pattern]) => pattern.test(errorName))?.[1];
  if (trouble) return new TrinoError(errorName, trouble, message);
  // Only the parser and the analyser know a place in the statement, and they have read no row.
  if ("errorLocation" in error && !(writable && errorName.startsWith("INVALID_")))
    return new TrinoError(errorName, "statement", message);
  if (errorName === "NOT_SUPPORTED" && /^(This connector does not|Unsupported (column )?type)/.test(message))
    return new TrinoError(errorName, "statement", message);
  // A catalog's own source is out of reach.
  const isDown = errorType === "EXTERNAL" && /connection.*(refused|failed|reset)|could not connect/i.test(message);
  const cause = isDown ? "a catalog cannot reach its source" : errorName.toLowerCase().replaceAll("_", " ");
  return new TrinoError(
    errorName,
    isDown ? "down" : "statement",
    `Trino stopped query ${queryId}: ${cause}. Its own message may quote a value, and is in Trino's query history.`,
  );
}

export function refusal({ status, body }: Answer): WarehouseError {
  const said = /^[^<{][^\n]{0,200}$/.test(body.trim()) ? `: ${body.trim()}` : ".";
  if (status === 401 || status === 403)
    return new WarehouseError("down", `Trino refused the sign-in (HTTP ${status})${said}`);
  return new WarehouseError(status === 429 ? "resources" : "down", `Trino answered HTTP ${status}${said}`);
}
