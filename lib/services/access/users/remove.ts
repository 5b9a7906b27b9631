import type { Actor } from "@/lib/model/actor";
import type { ById } from "@/lib/model/views/access";
import { DONE, type Done } from "@/lib/model/views/common";
import { transact } from "@/lib/platform/store/transaction";
import { authoriseAdmin } from "@/lib/services/access/caller";
import { audit } from "@/lib/services/audit";
import { refuseLastAdmin, requireUser } from "./guards";

/** Their sessions, tokens and the links they made go with them. */
export async function removeUser(actor: Actor, { id }: ById): Promise<Done> {
  authoriseAdmin(actor);
  await transact(async (tx) => {
    const user = await requireUser(tx, id);
    await refuseLastAdmin(tx, user);
    await tx.prisma.user.delete({ where: { id } });
    await tx.prisma.removedUser.create({ data: { email: user.email } });
    // A password reset link left behind would create the account again.
    await tx.prisma.invitation.deleteMany({ where: { email: user.email } });
    await audit(tx, actor, "user.remove", user.email);
  });
  return DONE;
}
