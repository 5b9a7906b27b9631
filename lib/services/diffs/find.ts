import type { Actor, Permission } from "@/lib/model/actor";
import { SluiceError } from "@/lib/model/errors";
import { mayDecideFor } from "@/lib/model/ownership";
import type { Dataset, Diff } from "@/lib/platform/generated/sqlite/client";
import type { Db } from "@/lib/platform/store/current";
import { authorise } from "@/lib/services/authorise";

export interface Found {
  stored: Diff;
  dataset: Dataset | null;
  mayDelete: boolean;
}

/** Authorises. A token that is confined to one environment is not told of another's diffs. */
export async function findDiff(db: Db, actor: Actor, permission: Permission, id: number): Promise<Found> {
  authorise(actor, permission);
  const stored = await db.prisma.diff.findFirst({
    where: { id, environment: actor.confined ? actor.environment : undefined },
  });
  if (!stored) throw new SluiceError("not_found", `There is no diff ${id}. Only the newest are kept.`);
  const dataset =
    stored.datasetId === null ? null : await db.prisma.dataset.findUnique({ where: { id: stored.datasetId } });
  return { stored, dataset, mayDelete: mayDecideFor(actor, dataset?.owner ?? null) };
}
