import type { Connection } from "@/lib/model/connection";
import { SluiceError } from "@/lib/model/errors";

/** From SLUICE_CONNECTION_<NAME>. */
export async function findEnvironmentConnection(name: string): Promise<Connection> {
  const variable = `SLUICE_CONNECTION_${name.toUpperCase()}`;
  const url = process.env[variable]?.trim();
  if (!url) throw new SluiceError("not_found", `There is no connection named "${name}". Set ${variable} to its URL.`);
  return { name, url };
}
