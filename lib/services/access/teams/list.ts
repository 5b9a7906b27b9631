import type { Actor } from "@/lib/model/actor";
import type { TeamView } from "@/lib/model/views/access";
import type { Page } from "@/lib/model/views/common";
import type { Role } from "@/lib/model/vocabulary";
import { type Db, db } from "@/lib/platform/store/current";
import { authoriseAdmin } from "@/lib/services/access/caller";

function byName(a: { name: string }, b: { name: string }): number {
  return a.name.localeCompare(b.name, "en");
}

export async function loadTeams({ prisma }: Db, where: { id?: number } = {}): Promise<TeamView[]> {
  const teams = await prisma.team.findMany({
    where,
    include: { memberships: { select: { user: { select: { id: true, name: true, email: true, role: true } } } } },
  });
  return teams.sort(byName).map(({ id, name, memberships }) => ({
    id,
    name,
    members: memberships.map(({ user }) => ({ ...user, role: user.role as Role })).sort(byName),
  }));
}

export async function listTeams(actor: Actor): Promise<Page<TeamView>> {
  authoriseAdmin(actor);
  return { items: await loadTeams(db()), next: null };
}
