import { type Routing, recipientOf } from "@/lib/model/alerts/routing";
import { stir, type Told } from "@/lib/model/incidents/board";
import { sql } from "@/lib/platform/store/statement";
import type { Transaction } from "@/lib/platform/store/transaction";
import { readRouting } from "@/lib/services/alerts/routing";
import { loadBoard, saveBoard } from "./board";

/**
 * Call after a change that may give alerts somewhere to go. A team whose message reached nobody counts as not told,
 * so the policy writes a new one with today's facts, and none for an incident that is over.
 */
export async function retellUnrouted(tx: Transaction, before: Routing): Promise<void> {
  const after = await readRouting(tx);
  const wasMissed = ({ team, paged }: Told): boolean => {
    const kind = paged ? "opened" : "affected";
    return recipientOf(before, team, kind) === null && recipientOf(after, team, kind) !== null;
  };
  const board = await loadBoard(
    tx,
    sql`("resolvedAt" IS NULL OR "dueAt" IS NOT NULL) AND id IN (
      SELECT coalesce(i."mergedInto", i.id) FROM "Alert" a JOIN "Incident" i ON i.id = a."incidentId"
      WHERE a."routedTo" IS NULL AND a.kind IN ('opened', 'worsened', 'affected'))`,
  );
  for (const trouble of board.troubles) trouble.told = trouble.told.filter((told) => !wasMissed(told));
  for (const incident of board.incidents) stir(incident, tx.now);
  await saveBoard(tx, board);
}
