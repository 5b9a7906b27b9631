import { DAY } from "@/lib/model/time";
import { hashSecret, newSecret } from "@/lib/platform/secrets";
import type { Transaction } from "@/lib/platform/store/transaction";
import { audit } from "@/lib/services/audit";
import { SYSTEM } from "@/lib/services/authorise";

export const SESSION_LIFE = 30 * DAY;

/** Gives the secret for the cookie. `action` tells the audit log how the user proved who they are. */
export async function startSession(
  tx: Transaction,
  user: { id: number; email: string },
  action: string,
  life = SESSION_LIFE,
): Promise<string> {
  const secret = newSecret();
  await tx.prisma.session.deleteMany({ where: { expiresAt: { lte: tx.now } } });
  await tx.prisma.session.create({
    data: { hash: hashSecret(secret), userId: user.id, expiresAt: tx.now + life },
  });
  await audit(tx, { ...SYSTEM, name: user.email }, action, user.email);
  return secret;
}
