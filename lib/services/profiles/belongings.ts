import type { Belongings } from "@/lib/services/datasets/belongings";
import type { Changes } from "@/lib/services/health/changes";
import { settleDrift } from "./compare";
import { forgetMaskedValues } from "./forget";
import { pruneProfiles } from "./prune";

/** The two histories become one. Values come along only for columns that are cleared in the target. */
async function moveProfiles(changes: Changes, from: number, into: number): Promise<void> {
  const { tx } = changes;
  const where = { datasetId: from };
  const { count } = await tx.prisma.profile.updateMany({ where, data: { datasetId: into, pinned: false } });
  if (count === 0) return;
  await tx.prisma.profileColumn.updateMany({ where, data: { datasetId: into } });
  await forgetMaskedValues(tx, into);
  await pruneProfiles(tx, into);
  await settleDrift(changes, into);
}

export const PROFILE_BELONGINGS: Belongings = { tables: ["Profile", "ProfileColumn"], move: moveProfiles };
