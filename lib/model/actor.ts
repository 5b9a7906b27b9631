import { sameTeam } from "./names";
import { ROLES, type Role } from "./vocabulary";

/** Who is asking: a signed-in user, a token, or Sluice itself. */
export interface Actor {
  /** For the audit log. */
  name: string;
  /** An `ingest` token may send results and do nothing else. */
  role: Role | "ingest";
  teams: string[];
  userId?: number;
  /** The environment meant when a request names none. */
  environment: string;
  /** Set for a token that works in its environment only. */
  confined?: boolean;
}

/** What a call needs: a role, or the right to send results, which editors have too. */
export type Permission = Role | "ingest";

export function may(actor: Pick<Actor, "role">, permission: Permission): boolean {
  if (actor.role === "ingest") return permission === "ingest";
  return ROLES.indexOf(actor.role) >= ROLES.indexOf(permission === "ingest" ? "editor" : permission);
}

/** Quarantined rows are for admins, and for stewards of the owning team. */
export function maySeeRows(actor: Pick<Actor, "role" | "teams">, owner: string | null): boolean {
  if (may(actor, "admin")) return true;
  return may(actor, "steward") && owner !== null && actor.teams.some((team) => sameTeam(team, owner));
}
