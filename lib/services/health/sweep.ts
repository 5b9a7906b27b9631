import { chunksOf } from "@/lib/model/collections";
import { db } from "@/lib/platform/store/current";
import { markChanged } from "./changes";
import { changeDatasets } from "./refresh";

const DATASETS_PER_TRANSACTION = 200;

/** Judges again the datasets whose health changes with time alone. Replicas may all do it: a repeat changes nothing. */
export async function sweepHealth(): Promise<void> {
  const due = await db().prisma.dataset.findMany({ where: { recheckAt: { lte: Date.now() } }, select: { id: true } });
  for (const chunk of chunksOf(due, DATASETS_PER_TRANSACTION)) {
    await changeDatasets(async (changes) => {
      for (const { id } of chunk) markChanged(changes, id);
    });
  }
}
