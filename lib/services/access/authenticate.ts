import { parseCookie } from "cookie";
import { ENVIRONMENT_COOKIE, SESSION_COOKIE } from "@/lib/model/cookies";
import { Environment } from "@/lib/model/fields";
import { DEFAULT_ENVIRONMENT } from "@/lib/model/names";
import { MINUTE } from "@/lib/model/time";
import type { Role } from "@/lib/model/vocabulary";
import { hashSecret, localToken } from "@/lib/platform/secrets";
import { readSettings } from "@/lib/platform/settings";
import { db } from "@/lib/platform/store/current";
import { sql } from "@/lib/platform/store/statement";
import { SYSTEM } from "@/lib/services/authorise";
import { type Caller, effectiveRole } from "./caller";

/** Writing the time of every use would add a disk sync to every request. */
const LAST_USED_PRECISION = 5 * MINUTE;

/** Gives a row for each of the user's teams. */
const WITH_TEAMS = sql`LEFT JOIN "Membership" m ON m."userId" = u.id LEFT JOIN "Team" team ON team.id = m."teamId"`;

interface SessionRow {
  id: number;
  email: string;
  role: Role;
  team: string | null;
}

interface TokenRow {
  id: number;
  name: string;
  role: string;
  environment: string | null;
  lastUsedAt: number | null;
  expiresAt: number | null;
  userId: number | null;
  email: string | null;
  userRole: Role | null;
  team: string | null;
}

function teamsIn(rows: { team: string | null }[]): string[] {
  return rows.flatMap(({ team }) => team ?? []).sort();
}

async function bySession(sessionHash: string, chosenEnvironment: string | undefined): Promise<Caller | undefined> {
  const rows = await db().query<SessionRow>(sql`
    SELECT u.id, u.email, u.role, team.name AS team
    FROM "Session" s JOIN "User" u ON u.id = s."userId" ${WITH_TEAMS}
    WHERE s.hash = ${sessionHash} AND s."expiresAt" > ${Date.now()}`);
  const [user] = rows;
  if (!user) return undefined;
  const environment = Environment.safeParse(chosenEnvironment ?? DEFAULT_ENVIRONMENT).data ?? DEFAULT_ENVIRONMENT;
  return { name: user.email, role: user.role, teams: teamsIn(rows), userId: user.id, environment, sessionHash };
}

async function byToken(hash: string): Promise<Caller | undefined> {
  const { adminToken } = readSettings();
  if (adminToken && hash === hashSecret(adminToken)) return { ...SYSTEM, name: "admin token" };
  if (hash === hashSecret(localToken())) return { ...SYSTEM, name: "local CLI" };
  const now = Date.now();
  const rows = await db().query<TokenRow>(sql`
    SELECT t.id, t.name, t.role, t.environment, t."lastUsedAt", t."expiresAt", t."userId",
      u.email, u.role AS "userRole", team.name AS team
    FROM "Token" t LEFT JOIN "User" u ON u.id = t."userId" ${WITH_TEAMS}
    WHERE t.hash = ${hash} AND t."revokedAt" IS NULL AND (t."expiresAt" IS NULL OR t."expiresAt" > ${now})`);
  const [token] = rows;
  const role = token && effectiveRole(token.role, token.userRole);
  if (!token || !role) return undefined;
  if (now - (token.lastUsedAt ?? 0) > LAST_USED_PRECISION) {
    // A store with no room must still answer the gate.
    await db()
      .execute(sql`UPDATE "Token" SET "lastUsedAt" = ${now} WHERE id = ${token.id}`)
      .catch(() => undefined);
  }
  return {
    name: token.email ? `${token.email} (token ${token.name})` : `token ${token.name}`,
    role,
    teams: teamsIn(rows),
    userId: token.userId ?? undefined,
    environment: token.environment ?? DEFAULT_ENVIRONMENT,
    confined: token.environment !== null,
    token: { id: token.id, expiresAt: token.expiresAt },
  };
}

/** Finds who sent a request, from its bearer token or else its session cookie. */
export async function authenticate(headers: Headers): Promise<Caller | undefined> {
  const authorization = headers.get("authorization");
  // Never the cookie as well: a request with this header is spared the cross-site check.
  if (authorization !== null) {
    const token = /^Bearer\s+(\S+)$/i.exec(authorization)?.[1];
    return token ? byToken(hashSecret(token)) : undefined;
  }
  const cookies = parseCookie(headers.get("cookie") ?? "");
  const session = cookies[SESSION_COOKIE];
  return session ? bySession(hashSecret(session), cookies[ENVIRONMENT_COOKIE]) : undefined;
}
