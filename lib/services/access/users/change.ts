import type { Actor } from "@/lib/model/actor";
import type { UserChange } from "@/lib/model/views/access";
import { DONE, type Done } from "@/lib/model/views/common";
import type { Role } from "@/lib/model/vocabulary";
import type { User } from "@/lib/platform/generated/sqlite/client";
import { type Transaction, transact } from "@/lib/platform/store/transaction";
import { authoriseAdmin } from "@/lib/services/access/caller";
import { withdrawSetupLink } from "@/lib/services/access/invitations/withdraw";
import { findTeams } from "@/lib/services/access/teams/find";
import { audit } from "@/lib/services/audit";
import { refuseLastAdmin, requireUser } from "./guards";

export async function setRole(tx: Transaction, actor: Actor, user: User, role: Role): Promise<void> {
  if (role === user.role) return;
  await refuseLastAdmin(tx, user);
  await tx.prisma.user.update({ where: { id: user.id }, data: { role } });
  // A former admin could use a link they made to get the role back, and one made for them may be in other hands.
  await tx.prisma.invitation.deleteMany({ where: { OR: [{ madeById: user.id }, { email: user.email }] } });
  if (role === "admin") await withdrawSetupLink(tx);
  await audit(tx, actor, "user.role", user.email, `${user.role} to ${role}`);
}

export async function setTeams(tx: Transaction, actor: Actor, { id, email }: User, names: string[]): Promise<void> {
  const teams = await findTeams(tx, names);
  const held = await tx.prisma.membership.findMany({ where: { userId: id } });
  if (held.length === teams.length && teams.every((team) => held.some(({ teamId }) => teamId === team.id))) return;
  await tx.prisma.membership.deleteMany({ where: { userId: id } });
  await tx.prisma.membership.createMany({ data: teams.map((team) => ({ userId: id, teamId: team.id })) });
  await audit(tx, actor, "user.teams", email, teams.map(({ name }) => name).join(", ") || "none");
}

export async function changeUser(actor: Actor, { id, role, teams }: UserChange): Promise<Done> {
  authoriseAdmin(actor);
  await transact(async (tx) => {
    const user = await requireUser(tx, id);
    if (role) await setRole(tx, actor, user, role);
    if (teams) await setTeams(tx, actor, user, teams);
  });
  return DONE;
}
