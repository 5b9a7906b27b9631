import type { Actor } from "@/lib/model/actor";
import { known } from "@/lib/model/collections";
import { SluiceError } from "@/lib/model/errors";
import { standingOf } from "@/lib/model/health/checks";
import { DONE, type Done } from "@/lib/model/views/common";
import type { CheckChange } from "@/lib/model/views/dataset";
import { audit } from "@/lib/services/audit";
import { loadDataset, subjectOf } from "@/lib/services/datasets/load";
import { retirementTime } from "@/lib/services/datasets/retirement";
import { loadChecks, markChanged } from "@/lib/services/health/changes";
import { changeDatasets } from "@/lib/services/health/refresh";
import { isRestorable } from "./describe";

/** Retires a check, or takes that back. A retired check comes back by itself with a newer result. */
export function changeCheck(actor: Actor, input: CheckChange): Promise<Done> {
  return changeDatasets(async (changes) => {
    const { tx } = changes;
    const dataset = await loadDataset(tx, actor, "editor", input);
    await loadChecks(changes, [dataset.id]);
    const checks = known(changes.checks, dataset.id);
    const check = checks.get(input.check);
    if (!check) throw new SluiceError("not_found", `${dataset.name} has no check named "${input.check}".`);
    if (standingOf(check, checks, dataset, tx.now).retired === input.retired) return DONE;
    if (!input.retired && !isRestorable(check, checks, dataset, tx.now)) {
      const why = "was retired with its dataset or by a newer definition. It comes back when it is reported again";
      throw new SluiceError("conflict", `${check.name} ${why}.`);
    }
    // Health since the earlier retirement was judged with that one in force.
    markChanged(changes, dataset.id, check.retiredAt ?? undefined);
    check.retiredAt = input.retired ? retirementTime(check.name, check.at, tx.now) : null;
    await tx.prisma.check.update({ where: { id: check.id }, data: { retiredAt: check.retiredAt } });
    tx.bump("layout");
    await audit(tx, actor, input.retired ? "check.retire" : "check.restore", subjectOf(dataset), check.name);
    return DONE;
  });
}
