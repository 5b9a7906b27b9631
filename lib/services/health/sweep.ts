import { chunksOf } from "@/lib/model/collections";
import { db } from "@/lib/platform/store/current";
import { markChanged } from "./changes";
import { changeDatasets } from "./refresh";

const DATASETS_PER_TRANSACTION = 200;

export async function judgeAgain(datasetIds: number[]): Promise<void> {
  for (const chunk of chunksOf(datasetIds, DATASETS_PER_TRANSACTION)) {
    await changeDatasets(async (changes) => {
      for (const id of chunk) markChanged(changes, id);
    });
  }
}

/** Judges again the datasets whose health changes with time alone. Replicas may all do it: a repeat changes nothing. */
export async function sweepHealth(): Promise<void> {
  const due = await db().prisma.dataset.findMany({ where: { recheckAt: { lte: Date.now() } }, select: { id: true } });
  await judgeAgain(due.map(({ id }) => id));
}
