import { SluiceError } from "@/lib/model/errors";
import type { AcceptInput } from "@/lib/model/views/access";
import { hashPassword } from "@/lib/platform/passwords";
import { transact } from "@/lib/platform/store/transaction";
import { startSession } from "@/lib/services/access/sessions/start";
import { findTeams } from "@/lib/services/access/teams/find";
import { requireInvitation } from "./read";
import { withdrawSetupLink } from "./withdraw";

/** Uses up a link to create its account or set its password, and gives a new session's secret. */
export async function acceptInvitation(input: AcceptInput): Promise<string> {
  // Before the slow hash too, so that a caller with no link costs nothing.
  await requireInvitation(input);
  const passwordHash = await hashPassword(input.password);
  return transact(async (tx) => {
    const { id, purpose, role, ...invitation } = await requireInvitation(input, tx);
    const email = invitation.email ?? input.email;
    if (!email) throw new SluiceError("invalid", "email: is required");
    await tx.prisma.invitation.deleteMany({ where: { OR: [{ id }, { email }] } });
    if (purpose === "reset") {
      const user = await tx.prisma.user.update({ where: { email }, data: { passwordHash } });
      await tx.prisma.session.deleteMany({ where: { userId: user.id } });
      return startSession(tx, user, "password.reset");
    }
    if (!input.name) throw new SluiceError("invalid", "name: is required");
    if (await tx.prisma.user.count({ where: { email } })) {
      throw new SluiceError("conflict", `${email} already has an account.`);
    }
    const memberships = { create: (await findTeams(tx, invitation.teams)).map((team) => ({ teamId: team.id })) };
    const user = await tx.prisma.user.create({
      data: { email, name: input.name, role, passwordHash, createdAt: tx.now, memberships },
    });
    if (role === "admin") await withdrawSetupLink(tx);
    return startSession(tx, user, "user.join");
  });
}
