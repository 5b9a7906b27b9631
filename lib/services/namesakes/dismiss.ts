import type { Actor } from "@/lib/model/actor";
import { DONE, type Done } from "@/lib/model/views/common";
import type { Dismissal } from "@/lib/model/views/namesakes";
import { transact } from "@/lib/platform/store/transaction";
import { audit } from "@/lib/services/audit";
import { loadDataset, subjectOf } from "@/lib/services/datasets/load";

/** Never suggests merging these two again. They can still be merged by hand. */
export function dismissMerge(actor: Actor, { environment, from, into }: Dismissal): Promise<Done> {
  return transact(async (tx) => {
    const source = await loadDataset(tx, actor, "editor", { environment, name: from });
    const target = await loadDataset(tx, actor, "editor", { environment, name: into });
    const pair = { environment: target.environment, fromName: source.name, intoName: target.name };
    if (source.id === target.id || (await tx.prisma.dismissedMerge.count({ where: pair })) > 0) return DONE;
    await tx.prisma.dismissedMerge.create({ data: pair });
    await audit(tx, actor, "merge.dismiss", subjectOf(target), `is not ${source.name}`);
    return DONE;
  });
}
