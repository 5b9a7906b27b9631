import { idList } from "@/lib/platform/store/dialect";
import { sql } from "@/lib/platform/store/statement";
import type { Transaction } from "@/lib/platform/store/transaction";
import { wakeOutbox } from "./wake";

/** Ends the backoff of channels that may work again. */
export async function resumeChannels(tx: Transaction, ids: number[]): Promise<void> {
  await tx.execute(sql`UPDATE "Channel" SET failures = 0, "pausedUntil" = 0 WHERE id IN ${idList(ids)}`);
  await tx.execute(sql`
    UPDATE "Delivery" SET "dueAt" = ${tx.now}
    WHERE state = 'waiting' AND "channelId" IN ${idList(ids)}`);
  wakeOutbox();
}
