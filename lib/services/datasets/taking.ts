// A team decides on its datasets' gates and promotions, and its stewards see their rows. So nobody helps themselves to one.
import { type Actor, may } from "@/lib/model/actor";
import { SluiceError } from "@/lib/model/errors";
import { sameTeam } from "@/lib/model/names";
import type { Dataset } from "@/lib/platform/generated/sqlite/client";
import type { Db } from "@/lib/platform/store/current";
import { holdsRows } from "@/lib/services/quarantine/masks";

type Owned = Pick<Dataset, "id" | "name" | "owner">;

function isIn({ teams }: Actor, owner: string | null): boolean {
  return owner !== null && teams.some((team) => sameTeam(team, owner));
}

/** An admin's ingest token gives its maker nothing that they lack. */
async function isAdmin({ prisma }: Db, actor: Actor): Promise<boolean> {
  return may(actor, "admin") || (await prisma.user.count({ where: { id: actor.userId ?? 0, role: "admin" } })) > 0;
}

/** Why a dataset may not come under `newOwner`, if it may not. */
export async function objectionToOwner(
  db: Db,
  actor: Actor,
  { id, name, owner }: Owned,
  newOwner: string | null,
): Promise<string | undefined> {
  if (!isIn(actor, newOwner) || isIn(actor, owner) || (await isAdmin(db, actor))) return undefined;
  const { type, lastRunAt } = await db.prisma.dataset.findUniqueOrThrow({ where: { id } });
  const isNew = owner === null && lastRunAt === null && !(await holdsRows(db, id));
  if (type !== "dataset" || isNew) return undefined;
  const standing = owner === null ? "already has results" : `belongs to ${owner}`;
  return `${name} ${standing}, so you cannot give it to your own team. Ask an admin to do it.`;
}

export async function refuseTaking(db: Db, actor: Actor, dataset: Owned, newOwner: string | null): Promise<void> {
  const objection = await objectionToOwner(db, actor, dataset, newOwner);
  if (objection) throw new SluiceError("forbidden", objection);
}

/** For a change that would leave a dataset, or one of its names, free to be taken. `act` begins the refusal. */
export async function refuseFreeing(db: Db, actor: Actor, dataset: Dataset, act: string): Promise<void> {
  const { name, owner, type } = dataset;
  if (type !== "dataset" || actor.teams.length === 0 || isIn(actor, owner) || (await isAdmin(db, actor))) return;
  const ask = owner === null ? "an admin" : `someone in ${owner}, or an admin`;
  throw new SluiceError("forbidden", `${act} ${name} would let your own team take it over. Ask ${ask}.`);
}
