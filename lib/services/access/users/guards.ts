import { SluiceError } from "@/lib/model/errors";
import type { User } from "@/lib/platform/generated/sqlite/client";
import type { Transaction } from "@/lib/platform/store/transaction";

export async function requireUser(tx: Transaction, id: number): Promise<User> {
  const user = await tx.prisma.user.findUnique({ where: { id } });
  if (!user) throw new SluiceError("not_found", `There is no user ${id}.`);
  return user;
}

export async function isLastAdmin(tx: Transaction, user: User): Promise<boolean> {
  return user.role === "admin" && (await tx.prisma.user.count({ where: { role: "admin" } })) === 1;
}

export async function refuseLastAdmin(tx: Transaction, user: User): Promise<void> {
  if (await isLastAdmin(tx, user)) {
    throw new SluiceError("conflict", `${user.email} is the only admin. Make someone else an admin first.`);
  }
}
