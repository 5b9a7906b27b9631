// Which user a person from the provider is, if any.
import { storable } from "@/lib/model/fields";
import { admits, type SsoPolicy, type SsoProblem } from "@/lib/model/sso";
import type { User } from "@/lib/platform/generated/sqlite/client";
import type { Transaction } from "@/lib/platform/store/transaction";
import { loadInvitations } from "@/lib/services/access/invitations/read";
import { createUser } from "@/lib/services/access/users/create";
import { audit } from "@/lib/services/audit";
import { SYSTEM } from "@/lib/services/authorise";
import type { Person } from "./provider";

type Verdict = User | SsoProblem;

function unlessOutside(user: User, policy: SsoPolicy, { email, groups }: Person): Verdict {
  return user.uninvited && !admits(policy, email, groups) ? "outside" : user;
}

async function join(tx: Transaction, policy: SsoPolicy, person: Person, email: string): Promise<Verdict> {
  const [invitation] = await loadInvitations(tx, { email });
  if (!invitation) {
    const { issuer, subject } = person;
    const wasHere = await tx.prisma.identity.count({ where: { issuer, subject } });
    if (wasHere || (await tx.prisma.removedUser.count({ where: { email } }))) return "removed";
    if (!admits(policy, email, person.groups)) return "uninvited";
  }
  const { role = "viewer", teams = [] } = invitation ?? {};
  const name = storable((person.name?.trim() || email).slice(0, 100));
  const user = await createUser(tx, { email, name, role, teams, uninvited: !invitation });
  await audit(tx, { ...SYSTEM, name: email }, "user.join", email, invitation ? "invited" : "by domain or group");
  return user;
}

/** A known identity needs no email. A new one is linked by a verified email, once. */
export async function admit(tx: Transaction, policy: SsoPolicy, person: Person): Promise<Verdict> {
  const { issuer, subject, email } = person;
  const linked = await tx.prisma.user.findFirst({ where: { identities: { some: { issuer, subject } } } });
  if (linked) return unlessOutside(linked, policy, person);
  if (!email) return "unverified";
  const existing = await tx.prisma.user.findUnique({
    where: { email },
    include: { identities: { where: { issuer } } },
  });
  // An address can be given to someone new, who must not inherit the account.
  if (existing?.identities.length) return "taken";
  const user = existing ? unlessOutside(existing, policy, person) : await join(tx, policy, person, email);
  if (typeof user === "string") return user;
  await tx.prisma.identity.upsert({
    where: { issuer_subject: { issuer, subject } },
    create: { issuer, subject, userId: user.id },
    update: { userId: user.id },
  });
  await audit(tx, { ...SYSTEM, name: email }, "user.link", email, `${subject} at ${issuer}`);
  return user;
}
