import type { Actor } from "@/lib/model/actor";
import { DONE, type Done, type InEnvironment } from "@/lib/model/views/common";
import { sql } from "@/lib/platform/store/statement";
import { audit } from "@/lib/services/audit";
import { authoriseIn } from "@/lib/services/authorise";
import { eraseDatasets } from "@/lib/services/datasets/erase";
import { changeDatasets } from "@/lib/services/health/refresh";

export async function removeSample(actor: Actor, input: InEnvironment): Promise<Done> {
  const environment = authoriseIn(actor, "editor", input.environment);
  await changeDatasets(async (changes) => {
    const { tx } = changes;
    const datasets = await tx.prisma.dataset.findMany({ where: { environment, sample: true }, select: { id: true } });
    await eraseDatasets(
      changes,
      datasets.map(({ id }) => id),
    );
    // A real run may have named one of the sample's pipelines, and keeps it.
    const samplePipelines = sql`SELECT id FROM "Pipeline" WHERE environment = ${environment} AND sample`;
    await tx.execute(sql`
      DELETE FROM "PipelineUpdate" WHERE "pipelineId" IN (${samplePipelines})
        AND NOT EXISTS (SELECT 1 FROM "Run" r WHERE r."updateId" = "PipelineUpdate".id)`);
    await tx.execute(sql`
      DELETE FROM "Pipeline" WHERE id IN (${samplePipelines})
        AND NOT EXISTS (SELECT 1 FROM "PipelineUpdate" u WHERE u."pipelineId" = "Pipeline".id)`);
    await audit(tx, actor, "removed the sample data", environment);
  });
  return DONE;
}
