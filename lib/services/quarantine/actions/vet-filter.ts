// A filter that matches nothing because it is misspelt or out of date must not pass for one that found nothing to do.
import { suggest } from "@/lib/model/contract/faults";
import { SluiceError } from "@/lib/model/errors";
import { blockOfRow } from "@/lib/model/quarantine/row";
import type { RowFilter } from "@/lib/model/views/quarantine-rows";
import type { Dataset } from "@/lib/platform/generated/sqlite/client";
import { db } from "@/lib/platform/store/current";
import { readIndex } from "@/lib/services/quarantine/blocks/search";

export async function vetFilter(
  { id: datasetId, name }: Dataset,
  { reason, run, ids, state }: RowFilter,
): Promise<void> {
  const { entries } = await readIndex(datasetId);
  if (reason !== undefined && !entries.some(({ kinds }) => kinds.some(({ reasons }) => reasons.includes(reason)))) {
    const checks = (await db().prisma.check.findMany({ where: { datasetId }, select: { name: true } })).map(
      (check) => check.name,
    );
    const reasons = new Set(entries.flatMap(({ kinds }) => kinds.flatMap((kind) => kind.reasons)));
    if (!checks.includes(reason))
      throw new SluiceError("invalid", `No row of ${name} has the reason "${reason}".${suggest(reason, [...reasons])}`);
  }
  if (run !== undefined && (await db().prisma.run.count({ where: { datasetId, key: run } })) === 0)
    throw new SluiceError("not_found", `${name} has no run "${run}".`);
  const blocks = new Set(state === "pending" ? ids?.map(blockOfRow) : []);
  if (entries.some(({ id, standing }) => standing === "replaced" && blocks.has(id)))
    throw new SluiceError(
      "conflict",
      "The delivery of some of these rows has been checked again, which gave them new ids. Look again.",
    );
}
