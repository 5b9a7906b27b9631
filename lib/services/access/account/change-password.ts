import { SluiceError } from "@/lib/model/errors";
import type { PasswordInput } from "@/lib/model/views/access";
import { DONE, type Done } from "@/lib/model/views/common";
import { hashPassword, verifyPassword } from "@/lib/platform/passwords";
import { db } from "@/lib/platform/store/current";
import { transact } from "@/lib/platform/store/transaction";
import { type Caller, requireSession } from "@/lib/services/access/caller";
import { requirePasswords } from "@/lib/services/access/passwords-off";
import { throttled } from "@/lib/services/access/throttle";
import { audit } from "@/lib/services/audit";

/** Ends the user's other sessions, since a stolen password is the usual reason for a new one. */
export async function changePassword(actor: Caller, input: PasswordInput, address: string): Promise<Done> {
  const id = requireSession(actor);
  requirePasswords();
  const { email, passwordHash: before } = await db().prisma.user.findUniqueOrThrow({ where: { id } });
  const wrong = new SluiceError("invalid", "The current password is wrong.");
  if (!(await throttled(email, address, () => verifyPassword(input.current, before)))) throw wrong;
  const passwordHash = await hashPassword(input.password);
  await transact(async (tx) => {
    const { count } = await tx.prisma.user.updateMany({ where: { id, passwordHash: before }, data: { passwordHash } });
    if (count === 0) throw wrong;
    await tx.prisma.session.deleteMany({ where: { userId: id, hash: { not: actor.sessionHash } } });
    await tx.prisma.invitation.deleteMany({ where: { email } });
    await audit(tx, actor, "password.change", email);
  });
  return DONE;
}
