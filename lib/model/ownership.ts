import { type Actor, may } from "./actor";
import { sameTeam } from "./names";

/** Overrides and approvals are for the owning team's members who may edit, and for admins. */
export function mayDecideFor(actor: Pick<Actor, "role" | "teams">, owner: string | null): boolean {
  if (may(actor, "admin")) return true;
  return may(actor, "editor") && owner !== null && actor.teams.some((team) => sameTeam(team, owner));
}

export function whoDecidesFor(owner: string | null): string {
  return owner === null ? "an admin, since it has no owner" : `an editor or steward in ${owner}, or an admin`;
}
