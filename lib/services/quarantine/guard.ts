import { type Actor, maySeeRows } from "@/lib/model/actor";
import { SluiceError } from "@/lib/model/errors";
import { whoSeesRows } from "@/lib/model/masking";
import type { Role } from "@/lib/model/vocabulary";
import type { Dataset } from "@/lib/platform/generated/sqlite/client";
import { db } from "@/lib/platform/store/current";
import type { Caller } from "@/lib/services/access/caller";

export function requireSight(actor: Actor, { name, owner }: Dataset): void {
  if (!maySeeRows(actor, owner))
    throw new SluiceError("forbidden", `The quarantined rows of ${name} are private. ${whoSeesRows(owner)}`);
}

/** Names the token or the person behind a request. The admin token and the local CLI have only their names. */
export function credentialOf({ token, userId, name }: Caller): string {
  return token ? `token ${token.id}` : userId === undefined ? name : `user ${userId}`;
}

/** The users who may see the rows of a dataset with this owner. */
export async function findStewards(owner: string | null): Promise<{ id: number; email: string; name: string }[]> {
  const users = await db().prisma.user.findMany({
    where: { role: { in: ["steward", "admin"] } },
    select: { id: true, email: true, name: true, role: true, memberships: { select: { team: true } } },
    orderBy: { name: "asc" },
  });
  return users.filter(({ role, memberships }) =>
    maySeeRows({ role: role as Role, teams: memberships.map(({ team }) => team.name) }, owner),
  );
}
