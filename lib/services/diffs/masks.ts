// A sender has masked by its own contract. The server masks again by the dataset's, on the way in and on the way out.
import { clearedAmong, maskDiff } from "@/lib/model/diff/mask";
import type { Diff } from "@/lib/model/diff/schema";
import { clearedColumns } from "@/lib/model/mask-rules";
import type { Db } from "@/lib/platform/store/current";
import { findEntries } from "@/lib/services/contracts/find";

/** Gives a function that picks, of the columns that a sender cleared, those that the dataset allows. */
export async function readAllowance(db: Db, datasetId: number | null): Promise<(sent: string[]) => string[]> {
  if (datasetId === null) return (sent) => sent;
  const masks = await db.prisma.columnMask.findMany({ where: { datasetId } });
  const masked = masks.flatMap(({ column, masked }) => (masked ? column : []));
  const hasContract = (await findEntries(db, datasetId, 1)).length > 0;
  return (sent) => clearedAmong(sent, { cleared: hasContract ? [...clearedColumns(masks)] : sent, masked });
}

export function toStored(diff: Diff): { cleared: string; found: string } {
  return { cleared: JSON.stringify(diff.cleared), found: JSON.stringify(diff) };
}

/** Deletes the values of columns that are no longer cleared. Call it when masks change. */
export async function forgetMaskedExamples(db: Db, datasetId: number): Promise<void> {
  const diffs = await db.prisma.diff.findMany({
    where: { datasetId, cleared: { not: "[]" } },
    select: { id: true, cleared: true },
  });
  if (diffs.length === 0) return;
  const allow = await readAllowance(db, datasetId);
  for (const { id, cleared } of diffs) {
    const before: string[] = JSON.parse(cleared);
    const after = allow(before);
    if (after.length === before.length) continue;
    const { found } = await db.prisma.diff.findUniqueOrThrow({ where: { id } });
    await db.prisma.diff.update({ where: { id }, data: toStored(maskDiff(JSON.parse(found), after)) });
  }
}
