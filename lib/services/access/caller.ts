import { type Actor, may } from "@/lib/model/actor";
import { SluiceError } from "@/lib/model/errors";
import { authorise } from "@/lib/services/authorise";

/** An actor with the credential it came by, which only the access services look at. */
export interface Caller extends Actor {
  sessionHash?: string;
  token?: { id: number; expiresAt: number | null };
}

/** A token never acts above its user. An ingest or worker token whose user may no longer do that has no role at all. */
export function effectiveRole(token: string, user: string | null | undefined): Actor["role"] | undefined {
  const wanted = token as Actor["role"];
  const holder = { role: (user ?? "admin") as Actor["role"] };
  if (may(holder, wanted)) return wanted;
  return wanted === "ingest" || wanted === "worker" ? undefined : holder.role;
}

/** Users, teams and the audit log span every environment, so a token for one cannot reach them. */
export function managesAccess(actor: Actor): boolean {
  return may(actor, "admin") && !actor.confined;
}

export function authoriseAdmin(actor: Actor): void {
  authorise(actor, "admin");
  if (!managesAccess(actor)) {
    throw new SluiceError("forbidden", `This token works in ${actor.environment} only, and this call spans them all.`);
  }
}

/** Gives the user's id. A token must not change the account that it hangs on. */
export function requireSession(actor: Caller): number {
  authorise(actor, "viewer");
  if (actor.sessionHash && actor.userId) return actor.userId;
  throw new SluiceError("forbidden", "A token cannot change an account. Sign in to do this.");
}
