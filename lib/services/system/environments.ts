import type { Actor } from "@/lib/model/actor";
import { DEFAULT_ENVIRONMENT } from "@/lib/model/names";
import type { Page } from "@/lib/model/views/common";
import { db } from "@/lib/platform/store/current";
import { sql } from "@/lib/platform/store/statement";
import { authorise } from "@/lib/services/authorise";
import { readRevision, remember } from "@/lib/services/revision";

export async function listEnvironments(actor: Actor): Promise<Page<{ name: string }>> {
  authorise(actor, "viewer");
  const stored = await remember("environments", (await readRevision()).layout, async () => {
    const rows = await db().query<{ environment: string }>(
      sql`SELECT DISTINCT environment FROM "Alias" ORDER BY environment`,
    );
    return rows.map(({ environment }) => environment);
  });
  const names = actor.confined ? [actor.environment] : new Set([DEFAULT_ENVIRONMENT, ...stored, actor.environment]);
  return { items: Array.from(names, (name) => ({ name })), next: null };
}
