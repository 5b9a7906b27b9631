import type { Actor } from "@/lib/model/actor";
import { groupBy } from "@/lib/model/collections";
import { engineOf } from "@/lib/model/connection";
import { addressOf } from "@/lib/model/connection-url";
import { isSluiceError } from "@/lib/model/errors";
import { isoTime } from "@/lib/model/time";
import type { Page } from "@/lib/model/views/common";
import type { ConnectionView, OneConnection } from "@/lib/model/views/connections";
import { noConnection, readEnvironmentConnections } from "@/lib/platform/connections";
import type { Connection as Stored } from "@/lib/platform/generated/sqlite/client";
import { db } from "@/lib/platform/store/current";
import { authoriseAdmin } from "@/lib/services/access/caller";
import { draftOf } from "./draft";
import { findUses } from "./uses";

type Description = Pick<ConnectionView, "engine" | "address" | "hasSecret" | "fault">;

function describeUrl(url: string): Description {
  try {
    const parsed = draftOf({ url });
    return { engine: parsed.engine, address: addressOf(parsed), hasSecret: parsed.password !== "", fault: null };
  } catch (error) {
    if (!isSluiceError(error)) throw error;
    return { engine: null, address: null, hasSecret: false, fault: error.message };
  }
}

function describeStored({ address, hasSecret }: Stored): Description {
  return { engine: engineOf(address), address, hasSecret, fault: null };
}

export async function listConnections(actor: Actor): Promise<Page<ConnectionView>> {
  authoriseAdmin(actor);
  const byName = <Item extends { name: string }>(items: Item[]): Map<string, Item> =>
    new Map(items.map((item) => [item.name, item]));
  const variables = byName(readEnvironmentConnections());
  const saved = byName(await db().prisma.connection.findMany());
  const tests = byName(await db().prisma.connectionTest.findMany());
  const uses = groupBy(await findUses(db()), ({ connection }) => connection);
  const items = [...new Set([...variables.keys(), ...saved.keys()])].sort().map((name): ConnectionView => {
    const [own, stored, test] = [variables.get(name), saved.get(name), tests.get(name)];
    const description = own ? describeUrl(own.url) : describeStored(stored as Stored);
    return {
      name,
      ...description,
      variable: own?.variable ?? null,
      stored: stored ? { at: isoTime(stored.changedAt), by: stored.changedBy } : null,
      lastTest:
        test?.address === description.address ? { ok: test.ok, sentence: test.sentence, at: isoTime(test.at) } : null,
      uses: (uses.get(name) ?? []).map(({ by, what, href }) => ({ by, what, href })),
    };
  });
  return { items, next: null };
}

export async function readConnection(actor: Actor, { name }: OneConnection): Promise<ConnectionView> {
  const found = (await listConnections(actor)).items.find((each) => each.name === name);
  if (!found) throw noConnection(name);
  return found;
}
