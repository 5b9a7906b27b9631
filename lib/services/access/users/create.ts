import type { Role } from "@/lib/model/vocabulary";
import type { User } from "@/lib/platform/generated/sqlite/client";
import type { Transaction } from "@/lib/platform/store/transaction";
import { withdrawSetupLink } from "@/lib/services/access/invitations/withdraw";
import { findTeams } from "@/lib/services/access/teams/find";

interface NewUser {
  email: string;
  name: string;
  role: Role;
  teams: string[];
  passwordHash?: string;
  uninvited?: boolean;
}

export async function createUser(tx: Transaction, { teams, ...user }: NewUser): Promise<User> {
  const memberships = { create: (await findTeams(tx, teams)).map((team) => ({ teamId: team.id })) };
  // An invitation left behind would set the new account's password.
  await tx.prisma.invitation.deleteMany({ where: { email: user.email } });
  await tx.prisma.removedUser.deleteMany({ where: { email: user.email } });
  if (user.role === "admin") await withdrawSetupLink(tx);
  return tx.prisma.user.create({ data: { ...user, createdAt: tx.now, memberships } });
}
