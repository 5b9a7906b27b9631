import type { Actor } from "@/lib/model/actor";
import { SluiceError } from "@/lib/model/errors";
import { BY_RULE } from "@/lib/model/owners";
import { DONE, type Done } from "@/lib/model/views/common";
import type { MergeInput } from "@/lib/model/views/dataset";
import { audit } from "@/lib/services/audit";
import { changeDatasets } from "@/lib/services/health/refresh";
import { refuseSupersedingByMerge } from "@/lib/services/quarantine/shared-deliveries";
import { absorbDataset } from "./absorb";
import { loadDataset, refuseConsumer, subjectOf } from "./load";
import { refuseTaking } from "./taking";

/** Makes `from` an alias of the named dataset, which takes all its history and keeps its owner if that was stated. */
export function mergeDatasets(actor: Actor, input: MergeInput): Promise<Done> {
  return changeDatasets(async (changes) => {
    const { tx } = changes;
    const target = await loadDataset(tx, actor, "editor", input);
    const source = await loadDataset(tx, actor, "editor", { ...input, name: input.from });
    refuseConsumer(target, "aliases");
    if (source.id === target.id) throw new SluiceError("conflict", `${input.from} already names ${target.name}.`);
    const { owner, ownerAt } = target.ownerAt <= BY_RULE && source.ownerAt > target.ownerAt ? source : target;
    for (const dataset of [source, target]) await refuseTaking(tx, actor, dataset, owner);
    await refuseSupersedingByMerge(tx, source.id, target.id);
    await absorbDataset(changes, source.id, target.id);
    await tx.prisma.dataset.update({ where: { id: target.id }, data: { owner, ownerAt } });
    await audit(tx, actor, "dataset.merge", subjectOf(target), `took in ${source.name}`);
    return DONE;
  });
}
