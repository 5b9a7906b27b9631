import type { Actor } from "@/lib/model/actor";
import { SluiceError } from "@/lib/model/errors";
import { DONE, type Done } from "@/lib/model/views/common";
import type { WriteOff } from "@/lib/model/views/gate";
import { audit } from "@/lib/services/audit";
import { loadDataset, subjectOf } from "@/lib/services/datasets/load";
import { requireOwner } from "@/lib/services/datasets/require-owner";
import { markChanged } from "@/lib/services/health/changes";
import { changeDatasets } from "@/lib/services/health/refresh";
import { findUnpublished } from "./unpublished";

/** For a stopped delivery that will never be sent again, or whose rows came another way. */
export function writeOffDelivery(actor: Actor, { delivery, reason, ...input }: WriteOff): Promise<Done> {
  return changeDatasets(async (changes) => {
    const { tx } = changes;
    const dataset = await loadDataset(tx, actor, "editor", input);
    requireOwner(actor, dataset, "Writing off a delivery of");
    if (!(await findUnpublished(tx, [dataset.id])).get(dataset.id)?.includes(delivery))
      throw new SluiceError("not_found", `${dataset.name} has no unpublished delivery named "${delivery}".`);
    await tx.prisma.writtenOffDelivery.create({ data: { datasetId: dataset.id, delivery } });
    markChanged(changes, dataset.id);
    await audit(tx, actor, "gate.write-off", subjectOf(dataset), `${delivery}: ${reason}`);
    return DONE;
  });
}
