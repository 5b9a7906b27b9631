import type { Actor } from "@/lib/model/actor";
import { SluiceError } from "@/lib/model/errors";
import { DONE, type Done } from "@/lib/model/views/common";
import type { AliasInput } from "@/lib/model/views/dataset";
import { transact } from "@/lib/platform/store/transaction";
import { audit } from "@/lib/services/audit";
import { loadDataset, refuseConsumer, subjectOf } from "./load";
import { stampLayout } from "./stamp";
import { refuseFreeing } from "./taking";

export function addAlias(actor: Actor, input: AliasInput): Promise<Done> {
  return transact(async (tx) => {
    const dataset = await loadDataset(tx, actor, "editor", input);
    refuseConsumer(dataset, "aliases");
    const alias = { environment: dataset.environment, name: input.alias };
    const taken = await tx.prisma.alias.findUnique({ where: { environment_name: alias } });
    if (taken?.datasetId === dataset.id) return DONE;
    if (taken) {
      const advice = `If they are the same table, merge it into ${dataset.name}`;
      throw new SluiceError("conflict", `${alias.name} already names another dataset. ${advice}.`);
    }
    await tx.prisma.alias.create({ data: { ...alias, datasetId: dataset.id } });
    await stampLayout(tx, [dataset.id]);
    await audit(tx, actor, "alias.add", subjectOf(dataset), alias.name);
    return DONE;
  });
}

/** What was reported under the alias stays with the dataset. */
export function removeAlias(actor: Actor, input: AliasInput): Promise<Done> {
  return transact(async (tx) => {
    const { alias } = input;
    const dataset = await loadDataset(tx, actor, "editor", input);
    if (alias === dataset.name) throw new SluiceError("invalid", `${alias} is the dataset's own name, not an alias.`);
    await refuseFreeing(tx, actor, dataset, "Removing an alias of");
    const { count } = await tx.prisma.alias.deleteMany({ where: { datasetId: dataset.id, name: alias } });
    if (count === 0) throw new SluiceError("not_found", `${alias} is not an alias of ${dataset.name}.`);
    await stampLayout(tx, [dataset.id]);
    await audit(tx, actor, "alias.remove", subjectOf(dataset), alias);
    return DONE;
  });
}
