import { type Actor, maySeeRows } from "@/lib/model/actor";
import { SluiceError } from "@/lib/model/errors";
import { whoSeesRows } from "@/lib/model/masking";
import type { Role } from "@/lib/model/vocabulary";
import type { Dataset } from "@/lib/platform/generated/sqlite/client";
import type { Db } from "@/lib/platform/store/current";

export function requireSight(actor: Actor, { name, owner }: Dataset): void {
  if (!maySeeRows(actor, owner))
    throw new SluiceError("forbidden", `The quarantined rows of ${name} are private. ${whoSeesRows(owner)}`);
}

/** Call before a dataset's rows come under `newOwner`. Nobody may give themselves sight of rows. */
export async function refuseGainingSight(
  db: Db,
  actor: Actor,
  dataset: Pick<Dataset, "id" | "name" | "owner">,
  newOwner: string | null,
): Promise<void> {
  // By the user's own role, or a steward could act through an editor's token and then look as themselves.
  const user = actor.userId && (await db.prisma.user.findUnique({ where: { id: actor.userId } }));
  const person = user ? { role: user.role as Role, teams: actor.teams } : actor;
  if (maySeeRows(person, dataset.owner) || !maySeeRows(person, newOwner)) return;
  if (!(await db.prisma.quarantineRow.findFirst({ where: { datasetId: dataset.id }, select: { id: true } }))) return;
  throw new SluiceError(
    "forbidden",
    `This would show you the quarantined rows of ${dataset.name}, which you cannot see now. Ask an admin to do it.`,
  );
}
