import type { Message } from "@/lib/model/alerts/message";
import { idList, textList } from "@/lib/platform/store/dialect";
import { literal, sql } from "@/lib/platform/store/statement";
import type { Transaction } from "@/lib/platform/store/transaction";

const UNTRIED = literal(`NOT EXISTS (SELECT 1 FROM "Delivery" d WHERE d."alertId" = "Alert".id AND d.attempts > 0)`);

/** Gives a queued alert new words of the same kind. False if it is unknown, or a channel may already have it. */
export async function rewordAlert(tx: Transaction, id: string, message: Message): Promise<boolean> {
  const changed = await tx.execute(sql`
    UPDATE "Alert" SET message = ${JSON.stringify(message)} WHERE key = ${id} AND kind = ${message.kind} AND ${UNTRIED}`);
  return changed > 0;
}

/** Forgets the alerts that no channel has been tried with, and gives their ids, which are then free again. */
export async function withdrawAlerts(tx: Transaction, ids: string[]): Promise<string[]> {
  if (ids.length === 0) return [];
  const withdrawn = await tx.query<{ id: number; key: string }>(sql`
    DELETE FROM "Alert" WHERE key IN ${textList(ids)} AND ${UNTRIED} RETURNING id, key`);
  await tx.execute(sql`DELETE FROM "Delivery" WHERE "alertId" IN ${idList(withdrawn.map(({ id }) => id))}`);
  return withdrawn.map(({ key }) => key);
}
