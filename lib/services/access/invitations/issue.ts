import { SluiceError } from "@/lib/model/errors";
import { withQuery } from "@/lib/model/links";
import { DAY, isoTime } from "@/lib/model/time";
import type { InviteInput, OneTimeLink, ResetInput } from "@/lib/model/views/access";
import { hashSecret, newSecret } from "@/lib/platform/secrets";
import { type Transaction, transact } from "@/lib/platform/store/transaction";
import { authoriseAdmin, type Caller } from "@/lib/services/access/caller";
import { requireResettable } from "@/lib/services/access/passwords-off";
import { findTeams } from "@/lib/services/access/teams/find";
import { audit } from "@/lib/services/audit";

interface Offer {
  email: string | null;
  role: string;
  teamIds?: number[];
  madeById?: number;
  days: number;
}

/** Replaces any earlier link for the same person. */
async function issue(tx: Transaction, page: string, { teamIds = [], days, ...offer }: Offer): Promise<OneTimeLink> {
  const token = newSecret();
  const expiresAt = tx.now + days * DAY;
  await tx.prisma.invitation.deleteMany({ where: { OR: [{ email: offer.email }, { expiresAt: { lte: tx.now } }] } });
  const { id } = await tx.prisma.invitation.create({
    data: { ...offer, hash: hashSecret(token), teams: JSON.stringify(teamIds), createdAt: tx.now, expiresAt },
  });
  return { id, link: withQuery(page, { token }), expiresAt: isoTime(expiresAt) };
}

function authoriseLinks(actor: Caller): void {
  authoriseAdmin(actor);
  if (actor.token?.expiresAt) {
    throw new SluiceError("forbidden", "A token that expires cannot make this link: the access would outlive it.");
  }
}

/** The link that creates the first admin, or undefined once there is one. Only the server's start calls this. */
export function issueSetupLink(origin: string): Promise<string | undefined> {
  return transact(async (tx) => {
    if (await tx.prisma.user.count({ where: { role: "admin" } })) return undefined;
    return (await issue(tx, `${origin}/setup`, { email: null, role: "admin", days: 7 })).link;
  });
}

export async function inviteUser(actor: Caller, input: InviteInput, origin: string): Promise<OneTimeLink> {
  authoriseLinks(actor);
  const { email, role } = input;
  return transact(async (tx) => {
    if (await tx.prisma.user.count({ where: { email } })) {
      throw new SluiceError("conflict", `${email} already has an account.`);
    }
    const teams = await findTeams(tx, input.teams);
    await audit(tx, actor, "user.invite", email, [role, ...teams.map(({ name }) => name)].join(", "));
    const teamIds = teams.map(({ id }) => id);
    return issue(tx, `${origin}/invite`, { email, role, teamIds, madeById: actor.userId, days: 7 });
  });
}

export async function issueResetLink(actor: Caller, { email }: ResetInput, origin: string): Promise<OneTimeLink> {
  authoriseLinks(actor);
  return transact(async (tx) => {
    const user = await tx.prisma.user.findUnique({ where: { email } });
    if (!user) throw new SluiceError("not_found", `There is no user ${email}.`);
    requireResettable(user.role);
    await audit(tx, actor, "password.offer-reset", email);
    return issue(tx, `${origin}/invite`, { email, role: user.role, madeById: actor.userId, days: 1 });
  });
}
