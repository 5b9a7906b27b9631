import type { Actor } from "@/lib/model/actor";
import { SluiceError } from "@/lib/model/errors";
import { describeChanges } from "@/lib/model/schemas/columns";
import { acceptFinding, columnChangesOf } from "@/lib/model/schemas/judge";
import { DONE, type Done, type OneDataset } from "@/lib/model/views/common";
import { audit } from "@/lib/services/audit";
import { loadDataset, subjectOf } from "@/lib/services/datasets/load";
import { changeDatasets } from "@/lib/services/health/refresh";
import { loadSchema } from "./find";
import { recordSteps } from "./record";

/** Takes a table's present columns as its right ones, or retires a table that is gone. */
export function acceptChange(actor: Actor, input: OneDataset): Promise<Done> {
  return changeDatasets(async (changes) => {
    const { tx } = changes;
    const dataset = await loadDataset(tx, actor, "editor", input);
    const table = await tx.prisma.monitoredTable.findFirst({
      where: { datasetId: dataset.id, finding: { not: null } },
    });
    if (!table) throw new SluiceError("conflict", `${dataset.name} has no change to accept.`);
    const schema = await loadSchema(tx, actor, "editor", table.schemaId);
    await recordSteps(
      changes,
      schema,
      [table],
      (place, before, now) => before && acceptFinding(place, before, actor.name, now),
    );
    const detail =
      table.finding === "dropped" ? "it was dropped" : describeChanges(columnChangesOf(JSON.parse(table.state)));
    await audit(tx, actor, "schema.accept", subjectOf(dataset), detail);
    return DONE;
  });
}
