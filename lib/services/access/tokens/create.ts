import { SluiceError } from "@/lib/model/errors";
import { formatTime } from "@/lib/model/format";
import { DAY } from "@/lib/model/time";
import type { NewToken, TokenInput } from "@/lib/model/views/access";
import { hashSecret, newSecret } from "@/lib/platform/secrets";
import { transact } from "@/lib/platform/store/transaction";
import type { Caller } from "@/lib/services/access/caller";
import { audit } from "@/lib/services/audit";
import { authorise, authoriseIn } from "@/lib/services/authorise";
import { viewToken, WITH_USER } from "./list";

/** A token made by a token inherits its environment and expiry, and may only narrow them. */
export async function createToken(actor: Caller, input: TokenInput): Promise<NewToken> {
  authorise(actor, "viewer");
  const { name, role, expiresInDays } = input;
  const authorised = authoriseIn(actor, role, input.environment);
  const environment = actor.confined ? authorised : input.environment;
  const latest = actor.token?.expiresAt;
  const expiresAt = expiresInDays ? Date.now() + expiresInDays * DAY : latest;
  if (latest && expiresAt && expiresAt > latest) {
    throw new SluiceError(
      "forbidden",
      `This token expires on ${formatTime(latest)}, and cannot make one that outlives it.`,
    );
  }
  // The prefix lets people and secret scanners tell what it is.
  const token = `sluice_${newSecret()}`;
  return transact(async (tx) => {
    const parentId = actor.token?.id;
    if (parentId && !(await tx.prisma.token.count({ where: { id: parentId, revokedAt: null } }))) {
      throw new SluiceError("unauthenticated", "This token has been revoked.");
    }
    const created = await tx.prisma.token.create({
      data: {
        hash: hashSecret(token),
        name,
        role,
        environment,
        expiresAt,
        parentId,
        userId: actor.userId,
        createdAt: tx.now,
      },
      include: WITH_USER,
    });
    await audit(tx, actor, "token.create", name, environment ? `${role} in ${environment}` : role);
    return { ...viewToken(created, tx.now), token };
  });
}
