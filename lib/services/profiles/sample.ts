import { db } from "@/lib/platform/store/current";
import { CONTRACTED } from "@/lib/sample/contract";
import { profileInvoices } from "@/lib/sample/invoices";
import { findDatasetId } from "@/lib/services/datasets/find";
import type { SampleSetting } from "@/lib/services/sample/setting";
import { recordProfile } from "./record";

const NIGHTS = 7;

/** The contracted feed's last week. Nothing here says what drifted: the detector finds it. */
export async function addSampleProfiles({ actor, environment }: SampleSetting): Promise<void> {
  const datasetId = await findDatasetId(db(), environment, CONTRACTED);
  const runs = await db().prisma.run.findMany({
    where: { datasetId, received: { gt: 0 } },
    orderBy: { at: "desc" },
    take: NIGHTS,
  });
  for (const [age, { key, at, delivery, received }] of [...runs.entries()].reverse()) {
    const profile = profileInvoices({ at, age, rows: received ?? 0 });
    await recordProfile(
      actor,
      { ...profile, dataset: CONTRACTED, id: key, at, delivery: delivery ?? undefined, environment },
      true,
    );
  }
}
