import type { Actor } from "@/lib/model/actor";
import { DONE, type Done, type InEnvironment } from "@/lib/model/views/common";
import { audit } from "@/lib/services/audit";
import { authoriseIn } from "@/lib/services/authorise";
import { eraseDatasets } from "@/lib/services/datasets/erase";
import { changeDatasets } from "@/lib/services/health/refresh";
import { removeSampleFiles } from "./files";

export async function removeSample(actor: Actor, input: InEnvironment): Promise<Done> {
  const environment = authoriseIn(actor, "editor", input.environment);
  await changeDatasets(async (changes) => {
    const { tx } = changes;
    const datasets = await tx.prisma.dataset.findMany({ where: { environment, sample: true }, select: { id: true } });
    await eraseDatasets(
      changes,
      datasets.map(({ id }) => id),
    );
    await audit(tx, actor, "sample.remove", environment);
  });
  await removeSampleFiles(environment);
  return DONE;
}
