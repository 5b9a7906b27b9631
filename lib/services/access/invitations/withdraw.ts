import type { Actor } from "@/lib/model/actor";
import { SluiceError } from "@/lib/model/errors";
import type { ById } from "@/lib/model/views/access";
import { DONE, type Done } from "@/lib/model/views/common";
import { type Transaction, transact } from "@/lib/platform/store/transaction";
import { authoriseAdmin } from "@/lib/services/access/caller";
import { audit } from "@/lib/services/audit";

export async function withdrawInvitation(actor: Actor, { id }: ById): Promise<Done> {
  authoriseAdmin(actor);
  await transact(async (tx) => {
    const invitation = await tx.prisma.invitation.findUnique({ where: { id } });
    if (!invitation?.email) throw new SluiceError("not_found", `There is no invitation ${id}.`);
    await tx.prisma.invitation.delete({ where: { id } });
    await audit(tx, actor, "invitation.withdraw", invitation.email);
  });
  return DONE;
}

/** The link stays in the server's log, so it must die however the first admin comes to be. */
export async function withdrawSetupLink(tx: Transaction): Promise<void> {
  await tx.prisma.invitation.deleteMany({ where: { email: null } });
}
