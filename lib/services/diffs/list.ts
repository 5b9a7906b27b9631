import type { Actor } from "@/lib/model/actor";
import { isoTime } from "@/lib/model/time";
import type { Page } from "@/lib/model/views/common";
import type { DiffEntry, DiffsQuery } from "@/lib/model/views/diffs";
import { db } from "@/lib/platform/store/current";
import { authoriseIn } from "@/lib/services/authorise";
import { findDatasetId } from "@/lib/services/datasets/find";

/** Newest first. */
export async function listDiffs(actor: Actor, query: DiffsQuery): Promise<Page<DiffEntry>> {
  const { limit, cursor } = query;
  const environment = authoriseIn(actor, "viewer", query.environment);
  const datasetId = query.dataset === undefined ? undefined : await findDatasetId(db(), environment, query.dataset);
  const found = await db().prisma.diff.findMany({
    where: { environment, datasetId },
    orderBy: [{ at: "desc" }, { id: "desc" }],
    skip: cursor,
    take: limit + 1,
    omit: { found: true, cleared: true },
  });
  const ids = found.flatMap((diff) => diff.datasetId ?? []);
  const datasets = await db().prisma.dataset.findMany({ where: { id: { in: ids } }, select: { id: true, name: true } });
  const names = new Map<number | null, string>(datasets.map(({ id, name }) => [id, name]));
  const items = found.slice(0, limit).map(({ id, datasetId, at, sentBy, labelA: a, labelB: b, equal, summary }) => {
    return { id, environment, dataset: names.get(datasetId) ?? null, sentBy, at: isoTime(at), a, b, equal, summary };
  });
  return { items, next: found.length > limit ? String(cursor + limit) : null };
}
