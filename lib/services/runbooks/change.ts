import type { Actor } from "@/lib/model/actor";
import { suggest } from "@/lib/model/contract/faults";
import { SluiceError } from "@/lib/model/errors";
import { DONE, type Done } from "@/lib/model/views/common";
import type { RunbookChange } from "@/lib/model/views/runbook";
import { transact } from "@/lib/platform/store/transaction";
import { audit } from "@/lib/services/audit";
import { loadDataset, refuseConsumer, subjectOf } from "@/lib/services/datasets/load";

export function changeRunbook(actor: Actor, input: RunbookChange): Promise<Done> {
  return transact(async (tx) => {
    const dataset = await loadDataset(tx, actor, "editor", input);
    refuseConsumer(dataset, "runbook");
    const { check } = input;
    const key = { datasetId: dataset.id, checkName: check ?? "" };
    const about = check ?? "the whole dataset";
    if (!input.step) {
      const { count } = await tx.prisma.runbookStep.deleteMany({ where: key });
      if (count > 0) await audit(tx, actor, "runbook.remove", subjectOf(dataset), about);
      return DONE;
    }
    const checks = await tx.prisma.check.findMany({ where: { datasetId: dataset.id }, select: { name: true } });
    const names = checks.map(({ name }) => name);
    if (check && !names.includes(check))
      throw new SluiceError("not_found", `${dataset.name} has no check named "${check}".${suggest(check, names)}`);
    const typed = { step: input.step.replaceAll("\r\n", "\n"), typedBy: actor.name, at: tx.now };
    await tx.prisma.runbookStep.upsert({
      where: { datasetId_checkName: key },
      create: { ...key, ...typed },
      update: typed,
    });
    await audit(tx, actor, "runbook.write", subjectOf(dataset), about);
    return DONE;
  });
}
