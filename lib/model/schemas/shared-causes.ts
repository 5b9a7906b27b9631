// The messages of a schema monitor's checks that may leave Sluice. They name connections, schemas and columns, never a value.
import { COLUMNS, EXISTS, ROW_COUNT } from "./vocabulary";

export function unreachable(connection: string): string {
  return `The connection ${connection} could not be read.`;
}

export function denied(connection: string): string {
  return `The user of the connection ${connection} may not read it.`;
}

export function dropped(schema: string): string {
  return `It is no longer in ${schema}.`;
}

export const COLUMNS_CHANGED = "Its columns changed:";

const SHARED =
  /^(The connection \w+ could not be read|The user of the connection \w+ may not read it|It is no longer in .*?)\.(?= |$)/;

interface Reported {
  name: string;
  message: string | null;
}

/** A cause that strikes many tables at once. Those that share its sentence share an incident. */
export function sharedCauseOf({ name, message }: Reported): string | undefined {
  return name === EXISTS || name === ROW_COUNT ? SHARED.exec(message ?? "")?.[0] : undefined;
}

export function columnChangeOf({ name, message }: Reported): string | undefined {
  return name === COLUMNS && message?.startsWith(COLUMNS_CHANGED) ? message : undefined;
}
