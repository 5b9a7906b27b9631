import type { Actor } from "@/lib/model/actor";
import { SluiceError } from "@/lib/model/errors";
import { sameTeam } from "@/lib/model/names";
import type { TeamChange, TeamInput, TeamView } from "@/lib/model/views/access";
import { type Transaction, transact } from "@/lib/platform/store/transaction";
import { authoriseAdmin } from "@/lib/services/access/caller";
import { audit } from "@/lib/services/audit";
import { requireTeam } from "./find";
import { loadTeams } from "./list";

async function refuseTakenName(tx: Transaction, name: string, ownId?: number): Promise<void> {
  const taken = (await tx.prisma.team.findMany()).find((team) => team.id !== ownId && sameTeam(team.name, name));
  if (taken) throw new SluiceError("conflict", `There is already a team named ${taken.name}.`);
}

async function setMembers(tx: Transaction, teamId: number, emails: string[]): Promise<void> {
  const users = await tx.prisma.user.findMany({ where: { email: { in: emails } } });
  const unknown = emails.find((email) => !users.some((user) => user.email === email));
  if (unknown) throw new SluiceError("invalid", `There is no user ${unknown}. Invite them first.`);
  await tx.prisma.membership.deleteMany({ where: { teamId } });
  await tx.prisma.membership.createMany({ data: users.map((user) => ({ teamId, userId: user.id })) });
}

async function viewOf(tx: Transaction, id: number): Promise<TeamView> {
  return (await loadTeams(tx, { id }))[0] as TeamView;
}

export async function createTeam(actor: Actor, { name, members }: TeamInput): Promise<TeamView> {
  authoriseAdmin(actor);
  return transact(async (tx) => {
    await refuseTakenName(tx, name);
    const { id } = await tx.prisma.team.create({ data: { name } });
    await setMembers(tx, id, members);
    await audit(tx, actor, "team.create", name, members.join(", ") || undefined);
    return viewOf(tx, id);
  });
}

export async function changeTeam(actor: Actor, { id, name, members }: TeamChange): Promise<TeamView> {
  authoriseAdmin(actor);
  return transact(async (tx) => {
    const team = await requireTeam(tx, id);
    if (name && name !== team.name) {
      await refuseTakenName(tx, name, id);
      await tx.prisma.team.update({ where: { id }, data: { name } });
      await audit(tx, actor, "team.rename", name, `was ${team.name}`);
    }
    if (members) {
      await setMembers(tx, id, members);
      await audit(tx, actor, "team.members", name ?? team.name, members.join(", ") || "none");
    }
    return viewOf(tx, id);
  });
}
