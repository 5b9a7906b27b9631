import type { Actor } from "@/lib/model/actor";
import type { Me } from "@/lib/model/views/access";
import { passwordsAreOn } from "@/lib/platform/sign-in-settings";
import { db } from "@/lib/platform/store/current";
import { authorise } from "@/lib/services/authorise";

export async function readMe(actor: Actor): Promise<Me> {
  authorise(actor, "viewer");
  const { userId, role, teams, environment } = actor;
  const user = userId ? await db().prisma.user.findUnique({ where: { id: userId } }) : null;
  const hasPassword = Boolean(user?.passwordHash) && passwordsAreOn();
  return { name: user?.name ?? actor.name, email: user?.email ?? null, role, teams, environment, hasPassword };
}
