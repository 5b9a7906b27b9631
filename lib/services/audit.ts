import type { Actor } from "@/lib/model/actor";
import type { Transaction } from "@/lib/platform/store/transaction";

/** Records a change in the transaction that makes it. `detail` never holds a row's values or a secret. */
export async function audit(
  tx: Transaction,
  actor: Actor,
  action: string,
  subject: string,
  detail?: string,
): Promise<void> {
  await tx.prisma.auditEntry.create({ data: { at: tx.now, actor: actor.name, action, subject, detail } });
}
