import type { DatabaseError } from "pg";
import { networkError } from "@/lib/engine/warehouse/connectors/network";
import { type Trouble, WarehouseError } from "@/lib/engine/warehouse/warehouse";

/** By the start of the SQLSTATE. The server's messages for these hold no values. */
const TROUBLES: [RegExp, Trouble][] = [
  [/^(42501|25006)/, "denied"],
  [/^(57014|55P03)/, "timeout"],
  [/^(08|28|3D|57P|58|25P0[34]|53300)/, "down"],
  [/^(53|40|72)/, "resources"],
  [/^(23|25|21|55|2B|42P0[467])/, "statement"],
];

/** In place of messages that may quote the value. */
const CAUSES: Record<string, string> = {
  "0A000": "it needs a feature that PostgreSQL lacks",
  "22001": "a text is too long for its type",
  "22003": "a number is out of range for its type",
  "22007": "a text is not a valid date or time",
  "22008": "a date or time is out of range",
  "22012": "division by zero",
  "2201B": "a regular expression is not valid",
  "22021": "a text has a character that the database cannot hold",
  "22023": "a function was given a value that it does not take",
  "22P02": "a text does not fit the type that it is cast to",
  "54000": "a value is larger than PostgreSQL allows",
  "54001": "the statement is too complex",
  "54011": "the statement has too many columns",
  P0001: "a function raised an exception",
};

/** `isCompiling` is for errors raised before any row was read, which can only quote the statement. */
export function postgresqlError(error: unknown, isCompiling: boolean): WarehouseError {
  if (error instanceof WarehouseError) return error;
  const { severity, code = "", message, hint, routine } = error as DatabaseError;
  if (!severity) return networkError(error);
  // A function's RAISE can pair any code with any text.
  const trouble = routine === "exec_stmt_raise" ? undefined : TROUBLES.find(([start]) => start.test(code))?.[1];
  if (trouble) return new WarehouseError(trouble, message);
  if (isCompiling) return new WarehouseError("statement", hint ? `${message}. ${hint}` : message);
  const cause = CAUSES[code] ?? "its message is withheld, since it may quote a value";
  return new WarehouseError("statement", `PostgreSQL stopped with SQLSTATE ${code}: ${cause}.`);
}
