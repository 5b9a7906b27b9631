import type { Db } from "@/lib/platform/store/current";

/** For each dataset, and for an environment's diffs that have none. */
export const KEPT_DIFFS = { ofDataset: 50, unfiled: 200 };

/** By arrival, so that the link that a command has just printed leads somewhere. */
export async function pruneDiffs(
  db: Db,
  where: { datasetId: number } | { datasetId: null; environment: string },
): Promise<void> {
  const skip = where.datasetId === null ? KEPT_DIFFS.unfiled : KEPT_DIFFS.ofDataset;
  const newestToGo = await db.prisma.diff.findFirst({ where, orderBy: { id: "desc" }, skip, select: { id: true } });
  if (newestToGo) await db.prisma.diff.deleteMany({ where: { ...where, id: { lte: newestToGo.id } } });
}
