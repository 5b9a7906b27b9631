import { SluiceError } from "@/lib/model/errors";
import type { ById } from "@/lib/model/views/access";
import { DONE, type Done } from "@/lib/model/views/common";
import { transact } from "@/lib/platform/store/transaction";
import type { Caller } from "@/lib/services/access/caller";
import { audit } from "@/lib/services/audit";
import { authorise } from "@/lib/services/authorise";
import { tokensInReach } from "./list";

/** Also revokes the tokens that it made, so that a leaked one leaves nothing behind. */
export async function revokeToken(actor: Caller, { id }: ById): Promise<Done> {
  authorise(actor, "viewer");
  await transact(async (tx) => {
    const token = await tx.prisma.token.findFirst({ where: { ...tokensInReach(actor), id } });
    if (!token) throw new SluiceError("not_found", `You have no token ${id}.`);
    const family = token.revokedAt ? [] : [token];
    for (const member of family) {
      await tx.prisma.token.update({ where: { id: member.id }, data: { revokedAt: tx.now } });
      await audit(tx, actor, "token.revoke", member.name, member === token ? undefined : `descends from ${token.name}`);
      family.push(...(await tx.prisma.token.findMany({ where: { parentId: member.id, revokedAt: null } })));
    }
  });
  return DONE;
}
