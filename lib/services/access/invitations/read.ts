import type { Actor } from "@/lib/model/actor";
import { SluiceError } from "@/lib/model/errors";
import { isoTime } from "@/lib/model/time";
import type { ByLink, InvitationView } from "@/lib/model/views/access";
import type { Page } from "@/lib/model/views/common";
import type { Role } from "@/lib/model/vocabulary";
import type { Prisma } from "@/lib/platform/generated/sqlite/client";
import { hashSecret } from "@/lib/platform/secrets";
import { type Db, db } from "@/lib/platform/store/current";
import { authoriseAdmin } from "@/lib/services/access/caller";

export async function loadInvitations({ prisma }: Db, where: Prisma.InvitationWhereInput): Promise<InvitationView[]> {
  const open = await prisma.invitation.findMany({
    where: { ...where, expiresAt: { gt: Date.now() } },
    orderBy: { id: "desc" },
  });
  if (open.length === 0) return [];
  const teams = await prisma.team.findMany();
  const users = await prisma.user.findMany({ where: { email: { in: open.flatMap(({ email }) => email ?? []) } } });
  return open.map(({ id, email, role, teams: teamIds, expiresAt }) => ({
    id,
    purpose: email === null ? "setup" : users.some((user) => user.email === email) ? "reset" : "join",
    email,
    role: role as Role,
    teams: teams.filter((team) => (JSON.parse(teamIds) as number[]).includes(team.id)).map(({ name }) => name),
    expiresAt: isoTime(expiresAt),
  }));
}

export async function listInvitations(actor: Actor): Promise<Page<InvitationView>> {
  authoriseAdmin(actor);
  return { items: await loadInvitations(db(), { email: { not: null } }), next: null };
}

/** Holding the link is the right to read it. */
export async function findInvitation({ token }: ByLink, from: Db = db()): Promise<InvitationView | undefined> {
  return (await loadInvitations(from, { hash: hashSecret(token) }))[0];
}

export async function requireInvitation(link: ByLink, from?: Db): Promise<InvitationView> {
  const invitation = await findInvitation(link, from);
  if (!invitation) throw new SluiceError("not_found", "This link has been used, replaced or has expired.");
  return invitation;
}

export async function awaitsSetup(): Promise<boolean> {
  return (await db().prisma.user.count()) === 0;
}
