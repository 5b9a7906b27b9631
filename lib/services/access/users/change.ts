import type { Actor } from "@/lib/model/actor";
import type { UserChange } from "@/lib/model/views/access";
import { DONE, type Done } from "@/lib/model/views/common";
import { transact } from "@/lib/platform/store/transaction";
import { authoriseAdmin } from "@/lib/services/access/caller";
import { withdrawSetupLink } from "@/lib/services/access/invitations/withdraw";
import { findTeams } from "@/lib/services/access/teams/find";
import { audit } from "@/lib/services/audit";
import { refuseLastAdmin, requireUser } from "./guards";

export async function changeUser(actor: Actor, { id, role, teams: teamNames }: UserChange): Promise<Done> {
  authoriseAdmin(actor);
  await transact(async (tx) => {
    const user = await requireUser(tx, id);
    if (role && role !== user.role) {
      await refuseLastAdmin(tx, user);
      await tx.prisma.user.update({ where: { id }, data: { role } });
      // A former admin could use a link they made to get the role back, and one made for them may be in other hands.
      await tx.prisma.invitation.deleteMany({ where: { OR: [{ madeById: id }, { email: user.email }] } });
      if (role === "admin") await withdrawSetupLink(tx);
      await audit(tx, actor, "user.role", user.email, `${user.role} to ${role}`);
    }
    if (!teamNames) return;
    const teams = await findTeams(tx, teamNames);
    const held = await tx.prisma.membership.findMany({ where: { userId: id } });
    if (held.length === teams.length && teams.every((team) => held.some(({ teamId }) => teamId === team.id))) return;
    await tx.prisma.membership.deleteMany({ where: { userId: id } });
    await tx.prisma.membership.createMany({ data: teams.map((team) => ({ userId: id, teamId: team.id })) });
    await audit(tx, actor, "user.teams", user.email, teams.map(({ name }) => name).join(", ") || "none");
  });
  return DONE;
}
