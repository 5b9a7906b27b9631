import type { Actor } from "@/lib/model/actor";
import type { Connection } from "@/lib/model/connection";
import { formatUrl } from "@/lib/model/connection-url";
import { isSluiceError } from "@/lib/model/errors";
import { storable } from "@/lib/model/fields";
import { LIMITS } from "@/lib/model/limits";
import { isoTime } from "@/lib/model/time";
import type { ConnectionChange, ConnectionDraft, ConnectionTest } from "@/lib/model/views/connections";
import { db } from "@/lib/platform/store/current";
import { transact } from "@/lib/platform/store/transaction";
import { authoriseAdmin } from "@/lib/services/access/caller";
import { changedDraftOf, draftOf, refuseVariable } from "./draft";
import { findConnection, findStored } from "./find";
import { reach } from "./reach";
import { readConnection } from "./read";

async function outcomeOf(find: () => Promise<Connection>): Promise<ConnectionTest> {
  const outcome = (ok: boolean, text: string): ConnectionTest => ({
    ok,
    sentence: storable(text.slice(0, LIMITS.textLength)),
    at: isoTime(Date.now()),
  });
  try {
    return outcome(true, await reach(await find()));
  } catch (error) {
    if (!isSluiceError(error)) throw error;
    return outcome(false, error.message);
  }
}

export function testDraft(actor: Actor, input: ConnectionDraft): Promise<ConnectionTest> {
  authoriseAdmin(actor);
  const url = formatUrl(draftOf(input));
  return outcomeOf(async () => ({ name: "new", url }));
}

/** Only a test of the connection as it is saved is remembered. */
export async function testConnection(actor: Actor, input: ConnectionChange): Promise<ConnectionTest> {
  const { name, address, stored } = await readConnection(actor, input);
  if (input.url !== undefined || input.secret !== undefined) {
    refuseVariable(name);
    const url = formatUrl(changedDraftOf(await findStored(db(), name), input));
    return outcomeOf(async () => ({ name, url }));
  }
  const outcome = await outcomeOf(() => findConnection(name));
  if (address === null) return outcome;
  const data = { ...outcome, at: Date.parse(outcome.at), address };
  await transact(async ({ prisma }) => {
    const now = await prisma.connection.findUnique({ where: { name } });
    // It was edited or removed while the test ran.
    if ((now ? isoTime(now.changedAt) : undefined) !== stored?.at) return;
    await prisma.connectionTest.upsert({ where: { name }, create: { name, ...data }, update: data });
  });
  return outcome;
}
