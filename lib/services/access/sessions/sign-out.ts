import { transact } from "@/lib/platform/store/transaction";
import type { Caller } from "@/lib/services/access/caller";
import { audit } from "@/lib/services/audit";

export async function signOut(actor: Caller | undefined): Promise<void> {
  const hash = actor?.sessionHash;
  if (!hash) return;
  await transact(async (tx) => {
    await tx.prisma.session.deleteMany({ where: { hash } });
    await audit(tx, actor, "session.end", actor.name);
  });
}
