import { DAY } from "@/lib/model/time";
import { db } from "@/lib/platform/store/current";
import { idList } from "@/lib/platform/store/dialect";
import { sql } from "@/lib/platform/store/statement";
import { transact } from "@/lib/platform/store/transaction";

const KEPT_MS = 90 * DAY;

/** An incident's alerts are part of its story, and stay. */
export async function pruneDigests(now: number): Promise<void> {
  const old = await db().query<{ id: number }>(sql`
    SELECT id FROM "Alert" a WHERE "incidentId" IS NULL AND "queuedAt" < ${now - KEPT_MS}
      AND NOT EXISTS (SELECT 1 FROM "Delivery" d WHERE d."alertId" = a.id AND d.state = 'waiting')`);
  if (old.length === 0) return;
  const ids = idList(old.map(({ id }) => id));
  await transact(async (tx) => {
    await tx.execute(sql`DELETE FROM "Delivery" WHERE "alertId" IN ${ids}`);
    await tx.execute(sql`DELETE FROM "Alert" WHERE id IN ${ids}`);
  });
}
