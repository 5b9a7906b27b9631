// OpenLineage clients send one event a request. A transaction of many events costs little more than one of a single event.
import type { Actor } from "@/lib/model/actor";
import { entryOf } from "@/lib/model/collections";
import type { ParsedInput } from "@/lib/model/report";
import { store } from "@/lib/platform/store/current";
import { recordInput } from "./record";
import { sliceInput } from "./slices";

type Events = Pick<ParsedInput, "format" | "unit" | "batches">;

interface Waiting {
  input: Events;
  resolve(notes: string[]): void;
  reject(error: unknown): void;
}

async function record(actor: Actor, environment: string, group: Waiting[]): Promise<void> {
  const { input, reject } = group[0] as Waiting;
  const batches = group.flatMap((each) => each.input.batches);
  const batch = {
    runs: [],
    lookups: [],
    events: batches.flatMap(({ events }) => events),
    definitions: batches.flatMap(({ definitions }) => definitions),
  };
  try {
    const sliced = sliceInput({ ...input, batches: [batch], skipped: [], notes: [] });
    const { notes } = await recordInput(actor, sliced, { environment });
    for (const { resolve } of group) resolve(notes);
  } catch (error) {
    if (group.length === 1) return reject(error);
    // Only the request at fault is refused. Storing an event again changes nothing.
    for (const each of group) await record(actor, environment, [each]);
  }
}

/**
 * Stores events at once, or, if earlier ones from the same sender are being stored, with all that come meanwhile. Gives the
 * notes on them all, once they are stored.
 */
export function recordTogether(actor: Actor, environment: string, input: Events): Promise<string[]> {
  const { caches } = store();
  const key = `events of ${JSON.stringify([actor, environment])}`;
  const isFirst = !caches.has(key);
  const waiting = entryOf(caches, key, () => []) as Waiting[];
  async function drain(): Promise<void> {
    while (waiting.length > 0) await record(actor, environment, waiting.splice(0));
    caches.delete(key);
  }
  return new Promise((resolve, reject) => {
    waiting.push({ input, resolve, reject });
    if (isFirst) void drain();
  });
}
