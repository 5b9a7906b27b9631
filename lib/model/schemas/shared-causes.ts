// The messages of a schema monitor's checks that may leave Sluice. They name connections, schemas and columns, never a value.
import { COLUMNS, EXISTS, ROW_COUNT } from "./vocabulary";

export function unreachable(connection: string): string {
  return `The connection ${connection} could not be read.`;
}

export function denied(connection: string): string {
  return `The user of the connection ${connection} may not read it.`;
}

export function failedToRead(connection: string): string {
  return `Reading it through the connection ${connection} failed.`;
}

export function dropped(schema: string): string {
  return `It is no longer in ${schema}.`;
}

export const COLUMNS_CHANGED = "Its columns changed:";

const UNREACHABLE = /^The connection \w+ could not be read\./;
const SHARED =
  /^(The user of the connection \w+ may not read it|Reading it through the connection \w+ failed|It is no longer in .*?)\.(?= |$)/;

export function isOutage(cause: string): boolean {
  return UNREACHABLE.test(cause);
}

interface Reported {
  name: string;
  message: string | null;
}

/** A cause that strikes many tables at once. Those that share its sentence share an incident. */
export function sharedCauseOf({ name, message }: Reported): string | undefined {
  // A contract's checks meet an engine that is down too.
  const isLook = name === EXISTS || name === ROW_COUNT;
  return (UNREACHABLE.exec(message ?? "") ?? (isLook ? SHARED.exec(message ?? "") : null))?.[0];
}

/** What is wrong, where a schema monitor wrote the message. */
export function ownSentenceOf(check: Reported): string | undefined {
  const { name, message } = check;
  return name === COLUMNS && message?.startsWith(COLUMNS_CHANGED) ? message : sharedCauseOf(check);
}
