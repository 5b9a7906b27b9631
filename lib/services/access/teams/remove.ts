import type { Actor } from "@/lib/model/actor";
import type { ById } from "@/lib/model/views/access";
import { DONE, type Done } from "@/lib/model/views/common";
import { transact } from "@/lib/platform/store/transaction";
import { authoriseAdmin } from "@/lib/services/access/caller";
import { audit } from "@/lib/services/audit";
import { requireTeam } from "./find";

export async function removeTeam(actor: Actor, { id }: ById): Promise<Done> {
  authoriseAdmin(actor);
  await transact(async (tx) => {
    const { name } = await requireTeam(tx, id);
    await tx.prisma.team.delete({ where: { id } });
    await audit(tx, actor, "team.remove", name);
  });
  return DONE;
}
