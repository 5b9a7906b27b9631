import { SluiceError } from "@/lib/model/errors";
import type { AcceptInput, InvitationView } from "@/lib/model/views/access";
import { hashPassword } from "@/lib/platform/passwords";
import { passwordsAreOn } from "@/lib/platform/sign-in-settings";
import { transact } from "@/lib/platform/store/transaction";
import { requirePasswords, requireResettable } from "@/lib/services/access/passwords-off";
import { startSession } from "@/lib/services/access/sessions/start";
import { createUser } from "@/lib/services/access/users/create";
import { requireInvitation } from "./read";

async function newPasswordHash({ purpose, role }: InvitationView, password?: string): Promise<string | undefined> {
  if (purpose === "join") requirePasswords();
  requireResettable(role);
  if (!passwordsAreOn()) return undefined;
  if (!password) throw new SluiceError("invalid", "password: is required");
  return hashPassword(password);
}

/** Uses up a link to create its account or set its password, and gives a new session's secret. */
export async function acceptInvitation(input: AcceptInput): Promise<string> {
  // The link is read before the slow hash too, so that a caller with none costs nothing.
  const passwordHash = await newPasswordHash(await requireInvitation(input), input.password);
  return transact(async (tx) => {
    const { id, purpose, role, teams, ...invitation } = await requireInvitation(input, tx);
    const email = invitation.email ?? input.email;
    if (!email) throw new SluiceError("invalid", "email: is required");
    await tx.prisma.invitation.delete({ where: { id } });
    if (purpose === "reset") {
      const user = await tx.prisma.user.update({ where: { email }, data: { passwordHash: passwordHash ?? null } });
      await tx.prisma.session.deleteMany({ where: { userId: user.id } });
      // The way back for someone whose account at the provider was made anew.
      await tx.prisma.identity.deleteMany({ where: { userId: user.id } });
      return startSession(tx, user, "password.reset");
    }
    if (!input.name) throw new SluiceError("invalid", "name: is required");
    if (await tx.prisma.user.count({ where: { email } })) {
      throw new SluiceError("conflict", `${email} already has an account.`);
    }
    return startSession(tx, await createUser(tx, { email, name: input.name, role, teams, passwordHash }), "user.join");
  });
}
