import { readCatalog } from "@/lib/services/datasets/catalog";
import type { SampleSetting } from "@/lib/services/sample/setting";
import { judgeNow } from "./run";

/** The same monitors as for real data, without waiting for the job. */
export async function addSampleVerdicts({ environment }: SampleSetting): Promise<void> {
  const { datasets } = await readCatalog(environment);
  await judgeNow(datasets.filter(({ sample }) => sample).map(({ id }) => id));
}
