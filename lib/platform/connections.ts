// Connections that the environment gives, as SLUICE_CONNECTION_<NAME>.
import type { Connection } from "@/lib/model/connection";
import { SluiceError } from "@/lib/model/errors";

const VARIABLE = /^SLUICE_CONNECTION_([A-Z][A-Z0-9_]{0,62})$/i;

export interface EnvironmentConnection extends Connection {
  variable: string;
}

export function variableOf(name: string): string {
  return `SLUICE_CONNECTION_${name.toUpperCase()}`;
}

/** A contract's names are in lower case, so people write the variable's that way too. */
export function readEnvironmentConnections(): EnvironmentConnection[] {
  const byName = new Map<string, EnvironmentConnection>();
  for (const [variable, value] of Object.entries(process.env)) {
    const [name, url] = [VARIABLE.exec(variable)?.[1]?.toLowerCase(), value?.trim()];
    if (name && url && (!byName.has(name) || variable === variableOf(name))) byName.set(name, { name, url, variable });
  }
  return [...byName.values()];
}

export function readEnvironmentConnection(name: string): EnvironmentConnection | undefined {
  return readEnvironmentConnections().find((each) => each.name === name);
}

export function noConnection(name: string): SluiceError {
  return new SluiceError(
    "not_found",
    `There is no connection named "${name}". Add it under Settings > Connections, or set ${variableOf(name)} to its URL.`,
  );
}
