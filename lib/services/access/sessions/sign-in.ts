import { SluiceError } from "@/lib/model/errors";
import type { SignInInput } from "@/lib/model/views/access";
import { verifyPassword } from "@/lib/platform/passwords";
import { db } from "@/lib/platform/store/current";
import { transact } from "@/lib/platform/store/transaction";
import { requirePasswords } from "@/lib/services/access/passwords-off";
import { throttled } from "@/lib/services/access/throttle";
import { startSession } from "./start";

function refusal(): SluiceError {
  return new SluiceError("unauthenticated", "The email or password is wrong.");
}

/** Gives the new session's secret. */
export async function signIn({ email, password }: SignInInput, address: string): Promise<string> {
  requirePasswords();
  const user = await db().prisma.user.findUnique({ where: { email } });
  const matches = await throttled(email, address, () => verifyPassword(password, user?.passwordHash));
  if (!matches || !user) throw refusal();
  return transact(async (tx) => {
    // The check is slow, and the password may have been changed during it.
    if (!(await tx.prisma.user.count({ where: { id: user.id, passwordHash: user.passwordHash } }))) throw refusal();
    return startSession(tx, user, "session.start");
  });
}
