import type { Server } from "@/cli/local-server";
import type { Connection } from "@/lib/model/connection";
import { isSluiceError, SluiceError } from "@/lib/model/errors";
import type { SealedConnection } from "@/lib/model/views/connections";
import { readEnvironmentConnection, variableOf } from "@/lib/platform/connections";
import { call } from "./call";
import { connect } from "./connect";

const ANSWER_MS = 30_000;

/** Opens what the server has sealed, which takes its key. */
export async function openSealed({ name, sealed }: SealedConnection): Promise<Connection> {
  const { unseal } = await import("@/lib/platform/sealing");
  try {
    return { name, url: unseal(sealed) };
  } catch {
    throw new SluiceError(
      "forbidden",
      `The server has the connection "${name}", but this machine lacks the key that opens it. Set SLUICE_SECRET_KEY to the server's key (its own SLUICE_SECRET_KEY, or the text of secret.key in its data folder), or set ${variableOf(name)} to the URL.`,
    );
  }
}

export function sealedPathOf(name: string): string {
  return `/api/v1/connections/${encodeURIComponent(name)}/sealed`;
}

function askFor(server: Server, name: string): Promise<SealedConnection> {
  return call(server, { method: "GET", path: sealedPathOf(name), signal: AbortSignal.timeout(ANSWER_MS) });
}

/** From the environment, or else from the server. */
export async function findConnection(name: string): Promise<Connection> {
  const own = readEnvironmentConnection(name);
  if (own) return { name, url: own.url };
  const sealed = await connect()
    .then((server) => askFor(server, name))
    .catch((error: unknown) => {
      if (!isSluiceError(error) || error.code === "not_found") throw error;
      throw new SluiceError(
        error.code,
        `The connection "${name}" was not found. Set ${variableOf(name)} to its URL, or add it under Settings > Connections on a server that can be asked for it. ${error.message}`,
      );
    });
  return openSealed(sealed);
}
