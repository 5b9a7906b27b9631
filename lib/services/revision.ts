// Readers keep what they work out, and ask the store on every request whether it still holds. So a page is never
// behind a write, whichever replica made it.
import { db, store } from "@/lib/platform/store/current";
import { sql } from "@/lib/platform/store/statement";

export interface Revision {
  data: number;
  layout: number;
  removals: number;
}

const KEPT = 64;

export async function readRevision(): Promise<Revision> {
  const [revision] = await db().query<Revision>(sql`SELECT data, layout, removals FROM "Revision"`);
  return revision as Revision;
}

interface Entry<Value> {
  version: string | number;
  value: Promise<Value>;
}

/**
 * The value kept under `key`, worked out again when `version` differs. `work` gets the value it replaces, to bring
 * up to date if that is cheaper. Requests share values, so treat them as read-only.
 */
export function remember<Value>(
  key: string,
  version: string | number,
  work: (previous: Value | undefined) => Promise<Value> | Value,
): Promise<Value> {
  const { caches } = store();
  if (!caches.has("remembered")) caches.set("remembered", new Map());
  const entries = caches.get("remembered") as Map<string, Entry<Value>>;
  const stored = entries.get(key);
  // Setting it again makes it the newest, so the one used longest ago is the one to go.
  entries.delete(key);
  const entry =
    stored?.version === version
      ? stored
      : { version, value: Promise.resolve(stored?.value.catch(() => undefined)).then(work) };
  entries.set(key, entry);
  if (entries.size > KEPT) entries.delete(entries.keys().next().value as string);
  if (entry !== stored) entry.value.catch(() => entries.get(key) === entry && entries.delete(key));
  return entry.value;
}
