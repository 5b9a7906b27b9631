// For Sluice's own work. The caller has authorised, and shows a URL to nobody.
import type { Actor } from "@/lib/model/actor";
import type { Connection } from "@/lib/model/connection";
import { SluiceError } from "@/lib/model/errors";
import type { OneConnection, SealedConnection } from "@/lib/model/views/connections";
import { noConnection, readEnvironmentConnection } from "@/lib/platform/connections";
import type { Connection as Stored } from "@/lib/platform/generated/sqlite/client";
import { seal, unseal } from "@/lib/platform/sealing";
import { type Db, db } from "@/lib/platform/store/current";
import { authorise } from "@/lib/services/authorise";

export async function findStored(db: Db, name: string): Promise<Stored> {
  const stored = await db.prisma.connection.findUnique({ where: { name } });
  if (!stored) throw noConnection(name);
  return stored;
}

export function urlOf({ name, address, sealed, hasSecret }: Stored): string {
  try {
    return hasSecret ? unseal(sealed) : address;
  } catch (error) {
    throw new SluiceError("conflict", `Connection ${name}: ${(error as Error).message}`);
  }
}

/** The environment's wins. Call it outside a transaction. */
export async function findConnection(name: string): Promise<Connection> {
  return { name, url: readEnvironmentConnection(name)?.url ?? urlOf(await findStored(db(), name)) };
}

/** For a command that runs checks. The token alone gives nothing away: the URL opens only with the server's key. */
export async function readSealedConnection(actor: Actor, { name }: OneConnection): Promise<SealedConnection> {
  authorise(actor, actor.role === "worker" ? "worker" : "ingest");
  const own = readEnvironmentConnection(name);
  return { name, sealed: own ? seal(own.url) : (await findStored(db(), name)).sealed };
}
