import { type Actor, may, type Permission } from "@/lib/model/actor";
import { SluiceError } from "@/lib/model/errors";
import { DEFAULT_ENVIRONMENT } from "@/lib/model/names";

export const SYSTEM: Actor = { name: "Sluice", role: "admin", teams: [], environment: DEFAULT_ENVIRONMENT };

export function authorise(actor: Actor, permission: Permission): void {
  if (may(actor, permission)) return;
  if (permission === "worker")
    throw new SluiceError("forbidden", "This needs a worker token, which an admin makes under Settings > API tokens.");
  if (actor.role === "worker")
    throw new SluiceError("forbidden", "This token can only run tasks, for `sluice worker`.");
  if (actor.role === "ingest") throw new SluiceError("forbidden", "This token can only send results.");
  const needed = permission === "ingest" ? "the editor role or an ingest token" : `the ${permission} role`;
  throw new SluiceError("forbidden", `This needs ${needed}, and you have the ${actor.role} role.`);
}

/** Authorises, and gives the environment that the call works in. */
export function authoriseIn(actor: Actor, permission: Permission, requested: string | undefined): string {
  authorise(actor, permission);
  if (actor.confined && requested && requested !== actor.environment) {
    throw new SluiceError("forbidden", `This token works in ${actor.environment} only, not in ${requested}.`);
  }
  return requested ?? actor.environment;
}
