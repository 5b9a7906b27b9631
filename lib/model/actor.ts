import { sameTeam } from "./names";
import { ROLES } from "./vocabulary";

/** Who is asking: a signed-in user, a token, or Sluice itself. */
export interface Actor {
  /** For the audit log. */
  name: string;
  /** An `ingest` token may send results and do nothing else, and a `worker` token may only run tasks. */
  role: Permission;
  teams: string[];
  userId?: number;
  /** The environment meant when a request names none. */
  environment: string;
  /** Set for a token that works in its environment only. */
  confined?: boolean;
}

export const TOKEN_ROLES = ["ingest", ...ROLES, "worker"] as const;

/** What a call needs: a role, the right to send results, which editors have too, or to run tasks, which admins have. */
export type Permission = (typeof TOKEN_ROLES)[number];

export function may(actor: Pick<Actor, "role">, permission: Permission): boolean {
  if (actor.role === "ingest" || actor.role === "worker") return permission === actor.role;
  const needed = permission === "ingest" ? "editor" : permission === "worker" ? "admin" : permission;
  return ROLES.indexOf(actor.role) >= ROLES.indexOf(needed);
}

/** Quarantined rows are for admins, and for stewards of the owning team. */
export function maySeeRows(actor: Pick<Actor, "role" | "teams">, owner: string | null): boolean {
  if (may(actor, "admin")) return true;
  return may(actor, "steward") && owner !== null && actor.teams.some((team) => sameTeam(team, owner));
}
