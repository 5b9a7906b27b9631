import type { Actor } from "@/lib/model/actor";
import { SluiceError } from "@/lib/model/errors";
import { whoDecidesFor } from "@/lib/model/ownership";
import type { ById } from "@/lib/model/views/access";
import { DONE, type Done } from "@/lib/model/views/common";
import { transact } from "@/lib/platform/store/transaction";
import { audit } from "@/lib/services/audit";
import { findDiff } from "./find";

export function removeDiff(actor: Actor, { id }: ById): Promise<Done> {
  return transact(async (tx) => {
    const { stored, dataset, mayDelete } = await findDiff(tx, actor, "editor", id);
    if (!mayDelete)
      throw new SluiceError("forbidden", `Deleting diff ${id} needs ${whoDecidesFor(dataset?.owner ?? null)}.`);
    await tx.prisma.diff.deleteMany({ where: { id } });
    await audit(
      tx,
      actor,
      "diff.delete",
      `diff ${id} in ${stored.environment}`,
      `${stored.labelA} against ${stored.labelB}`,
    );
    return DONE;
  });
}
