import type { Actor } from "@/lib/model/actor";
import { isoTime } from "@/lib/model/time";
import type { UserView } from "@/lib/model/views/access";
import type { Page } from "@/lib/model/views/common";
import type { Role } from "@/lib/model/vocabulary";
import { db } from "@/lib/platform/store/current";
import { authoriseAdmin } from "@/lib/services/access/caller";

export async function listUsers(actor: Actor): Promise<Page<UserView>> {
  authoriseAdmin(actor);
  const live = { revokedAt: null, OR: [{ expiresAt: null }, { expiresAt: { gt: Date.now() } }] };
  const users = await db().prisma.user.findMany({
    include: { memberships: { include: { team: true } }, _count: { select: { tokens: { where: live } } } },
  });
  const items = users.map(({ id, name, email, role, memberships, createdAt, _count }) => ({
    id,
    name,
    email,
    role: role as Role,
    teams: memberships.map(({ team }) => team.name).sort(),
    tokens: _count.tokens,
    createdAt: isoTime(createdAt),
  }));
  return { items: items.sort((a, b) => a.name.localeCompare(b.name, "en")), next: null };
}
