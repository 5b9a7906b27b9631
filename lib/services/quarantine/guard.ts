import { type Actor, maySeeRows } from "@/lib/model/actor";
import { SluiceError } from "@/lib/model/errors";
import { whoSeesRows } from "@/lib/model/masking";
import { sameTeam } from "@/lib/model/names";
import type { Role } from "@/lib/model/vocabulary";
import type { Dataset } from "@/lib/platform/generated/sqlite/client";
import { type Db, db } from "@/lib/platform/store/current";
import type { Caller } from "@/lib/services/access/caller";
import { holdsRows } from "./masks";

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

type Owned = Pick<Dataset, "id" | "name" | "owner">;

/** Why a dataset's rows may not come under `newOwner`, if they may not. Nobody may give themselves sight of rows. */
export async function objectionToOwner(
  db: Db,
  actor: Actor,
  dataset: Owned,
  newOwner: string | null,
): Promise<string | undefined> {
  if (!actor.teams.some((team) => sameTeam(team, newOwner ?? ""))) return undefined;
  // By the user's own role, or a steward could act through an editor's token and then look as themselves.
  const user = actor.userId && (await db.prisma.user.findUnique({ where: { id: actor.userId } }));
  const person = user ? { role: user.role as Role, teams: actor.teams } : actor;
  if (maySeeRows(person, dataset.owner) || !maySeeRows(person, newOwner)) return undefined;
  if (!(await holdsRows(db, dataset.id))) return undefined;
  return `This would show you the quarantined rows of ${dataset.name}, which you cannot see now. Ask an admin to do it.`;
}

export async function refuseGainingSight(db: Db, actor: Actor, dataset: Owned, newOwner: string | null): Promise<void> {
  const objection = await objectionToOwner(db, actor, dataset, newOwner);
  if (objection) throw new SluiceError("forbidden", objection);
}
