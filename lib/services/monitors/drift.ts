import { type Changes, markChanged } from "@/lib/services/health/changes";

/** A sentence raises or rewords a dataset's one drift fault, and null clears it. */
export async function setDrift(changes: Changes, datasetId: number, because: string | null): Promise<void> {
  const { prisma, now } = changes.tx;
  const where = { datasetId, type: "drift" };
  const { count } =
    because === null
      ? await prisma.monitorEpisode.deleteMany({ where })
      : await prisma.monitorEpisode.updateMany({ where, data: { because } });
  if (because === null && count === 0) return;
  if (because !== null && count === 0)
    await prisma.monitorEpisode.create({ data: { ...where, learned: true, since: now, because } });
  markChanged(changes, datasetId);
}
