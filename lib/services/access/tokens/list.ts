import { may, TOKEN_ROLES } from "@/lib/model/actor";
import { isoTime } from "@/lib/model/time";
import type { TokenView } from "@/lib/model/views/access";
import type { Page } from "@/lib/model/views/common";
import type { Prisma, Token } from "@/lib/platform/generated/sqlite/client";
import { db } from "@/lib/platform/store/current";
import { type Caller, effectiveRole } from "@/lib/services/access/caller";
import { authorise } from "@/lib/services/authorise";

export const WITH_USER = { user: { select: { email: true, role: true } } } as const;

/** Admins reach every token and others their own. A token reaches only those that it could have made. */
export function tokensInReach(actor: Caller): Prisma.TokenWhereInput {
  const roles = TOKEN_ROLES.filter((role) => may(actor, role));
  return {
    ...(actor.confined && { environment: actor.environment }),
    ...(actor.token && { role: { in: roles } }),
    // A token that belongs to no user must not match all the others like it.
    ...(!may(actor, "admin") && (actor.userId ? { userId: actor.userId } : { parentId: actor.token?.id ?? 0 })),
  };
}

export function viewToken(token: Token & { user: { email: string; role: string } | null }, now: number): TokenView {
  const role = effectiveRole(token.role, token.user?.role);
  const ended = token.revokedAt ? "revoked" : token.expiresAt && token.expiresAt <= now ? "expired" : undefined;
  return {
    id: token.id,
    name: token.name,
    role: token.role as TokenView["role"],
    actsAs: ended ? null : (role ?? null),
    state: ended ?? (role ? "active" : "suspended"),
    environment: token.environment,
    user: token.user?.email ?? null,
    createdAt: isoTime(token.createdAt),
    lastUsedAt: token.lastUsedAt ? isoTime(token.lastUsedAt) : null,
    expiresAt: token.expiresAt ? isoTime(token.expiresAt) : null,
  };
}

export async function listTokens(actor: Caller): Promise<Page<TokenView>> {
  authorise(actor, "viewer");
  const tokens = await db().prisma.token.findMany({
    where: tokensInReach(actor),
    include: WITH_USER,
    orderBy: { id: "desc" },
  });
  return { items: tokens.map((token) => viewToken(token, Date.now())), next: null };
}
