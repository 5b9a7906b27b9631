import type { Actor } from "@/lib/model/actor";
import { sameTeam } from "@/lib/model/names";
import type { SsoPolicy } from "@/lib/model/sso";
import { ROLES } from "@/lib/model/vocabulary";
import type { User } from "@/lib/platform/generated/sqlite/client";
import type { Transaction } from "@/lib/platform/store/transaction";
import { setRole, setTeams } from "@/lib/services/access/users/change";
import { isLastAdmin } from "@/lib/services/access/users/guards";
import { audit } from "@/lib/services/audit";
import { SYSTEM } from "@/lib/services/authorise";

const PROVIDER: Actor = { ...SYSTEM, name: "single sign-on" };

async function applyTeams(tx: Transaction, mapping: SsoPolicy["teams"], user: User, groups: string[]): Promise<void> {
  const granted = mapping.filter(({ group }) => groups.includes(group)).map(({ team }) => team);
  const teams = await tx.prisma.team.findMany();
  for (const name of granted) {
    if (teams.some((team) => sameTeam(team.name, name))) continue;
    teams.push(await tx.prisma.team.create({ data: { name } }));
    await audit(tx, PROVIDER, "team.create", name);
  }
  const held = await tx.prisma.team.findMany({ where: { memberships: { some: { userId: user.id } } } });
  const byHand = held.map(({ name }) => name).filter((name) => !mapping.some(({ team }) => sameTeam(team, name)));
  await setTeams(tx, PROVIDER, user, [...byHand, ...granted]);
}

/** Gives the highest role that a group maps to, and the mapped teams. Teams that the mapping does not name are left alone. */
export async function applyGroups(tx: Transaction, policy: SsoPolicy, user: User, groups: string[]): Promise<void> {
  if (policy.roles.length > 0 && !(await isLastAdmin(tx, user))) {
    const granted = policy.roles.filter(({ group }) => groups.includes(group)).map(({ role }) => role);
    await setRole(tx, PROVIDER, user, ROLES.findLast((role) => granted.includes(role)) ?? "viewer");
  }
  if (policy.teams.length > 0) await applyTeams(tx, policy.teams, user, groups);
}
