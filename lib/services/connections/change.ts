import type { Actor } from "@/lib/model/actor";
import type { ConnectionUrl } from "@/lib/model/connection";
import { addressOf, formatUrl } from "@/lib/model/connection-url";
import { SluiceError } from "@/lib/model/errors";
import { formatList } from "@/lib/model/format";
import { DONE, type Done } from "@/lib/model/views/common";
import type { ConnectionChange, ConnectionRemoval, ConnectionView, NewConnection } from "@/lib/model/views/connections";
import { readEnvironmentConnection } from "@/lib/platform/connections";
import { seal } from "@/lib/platform/sealing";
import { type Transaction, transact } from "@/lib/platform/store/transaction";
import { authoriseAdmin } from "@/lib/services/access/caller";
import { audit } from "@/lib/services/audit";
import { bringsSecret, changedDraftOf, draftOf, refuseVariable } from "./draft";
import { findStored } from "./find";
import { readConnection } from "./read";
import { findUses } from "./uses";

const USES_NAMED = 5;

/** Gives its address. */
async function save(tx: Transaction, actor: Actor, name: string, url: ConnectionUrl): Promise<string> {
  const address = addressOf(url);
  const data = {
    address,
    sealed: seal(formatUrl(url)),
    hasSecret: url.password !== "",
    changedAt: tx.now,
    changedBy: actor.name,
  };
  await tx.prisma.connection.upsert({ where: { name }, create: { name, ...data }, update: data });
  await tx.prisma.connectionTest.deleteMany({ where: { name } });
  return address;
}

export async function createConnection(actor: Actor, input: NewConnection): Promise<ConnectionView> {
  authoriseAdmin(actor);
  const { name } = input;
  refuseVariable(name);
  const draft = draftOf(input);
  await transact(async (tx) => {
    if (await tx.prisma.connection.count({ where: { name } }))
      throw new SluiceError("conflict", `There is already a connection named ${name}.`);
    await audit(tx, actor, "connection.create", name, await save(tx, actor, name, draft));
  });
  return readConnection(actor, input);
}

export async function changeConnection(actor: Actor, input: ConnectionChange): Promise<ConnectionView> {
  authoriseAdmin(actor);
  const { name } = input;
  refuseVariable(name);
  await transact(async (tx) => {
    const stored = await findStored(tx, name);
    const draft = changedDraftOf(stored, input);
    const address = await save(tx, actor, name, draft);
    const changes = [
      address !== stored.address && `${address}, was ${stored.address}`,
      bringsSecret(input) && draft.password && "new secret",
      stored.hasSecret && !draft.password && "secret removed",
    ].filter(Boolean);
    if (changes.length > 0) await audit(tx, actor, "connection.change", name, changes.join("; "));
  });
  return readConnection(actor, input);
}

export async function removeConnection(actor: Actor, { name, force }: ConnectionRemoval): Promise<Done> {
  authoriseAdmin(actor);
  await transact(async (tx) => {
    if (!(await tx.prisma.connection.count({ where: { name } }))) refuseVariable(name);
    const { address } = await findStored(tx, name);
    // Nothing uses one that a variable hides.
    const uses = readEnvironmentConnection(name) ? [] : (await findUses(tx)).filter((use) => use.connection === name);
    const users = formatList([...new Set(uses.map(({ by }) => by))], USES_NAMED);
    if (uses.length > 0 && !force)
      throw new SluiceError("conflict", `${name} is in use by ${users}. To remove it all the same, add force=true.`);
    await tx.prisma.connection.delete({ where: { name } });
    await tx.prisma.connectionTest.deleteMany({ where: { name, address } });
    // They are managed on the connection's page, so they would fail for ever with no way to remove them.
    if (uses.length > 0) await tx.prisma.pull.deleteMany({ where: { connection: name } });
    await audit(tx, actor, "connection.remove", name, uses.length > 0 ? `${address}, in use by ${users}` : address);
  });
  return DONE;
}
