import type { RenameInput } from "@/lib/model/views/access";
import { DONE, type Done } from "@/lib/model/views/common";
import { transact } from "@/lib/platform/store/transaction";
import { type Caller, requireSession } from "@/lib/services/access/caller";
import { audit } from "@/lib/services/audit";

export async function renameMe(actor: Caller, { name }: RenameInput): Promise<Done> {
  const id = requireSession(actor);
  await transact(async (tx) => {
    await tx.prisma.user.updateMany({ where: { id }, data: { name } });
    await audit(tx, actor, "user.rename", actor.name, name);
  });
  return DONE;
}
