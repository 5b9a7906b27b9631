import type { Belongings } from "@/lib/services/datasets/belongings";
import type { Changes } from "@/lib/services/health/changes";
import { forgetMaskedExamples } from "./masks";
import { pruneDiffs } from "./prune";

/** Values come along only for columns that the target's masks clear. */
async function moveDiffs({ tx }: Changes, from: number, into: number): Promise<void> {
  const { count } = await tx.prisma.diff.updateMany({ where: { datasetId: from }, data: { datasetId: into } });
  if (count === 0) return;
  await forgetMaskedExamples(tx, into);
  await pruneDiffs(tx, { datasetId: into });
}

export const DIFF_BELONGINGS: Belongings = { tables: ["Diff"], move: moveDiffs };
