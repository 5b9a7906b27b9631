// Pending rows by run and reason, for the pages that span many queues.
import { entryOf } from "@/lib/model/collections";
import type { BlockHead } from "@/lib/model/quarantine/block";
import type { Summary } from "@/lib/model/quarantine/summary";
import { insertRows, onConflict } from "@/lib/platform/store/bulk";
import { idList } from "@/lib/platform/store/dialect";
import { sql } from "@/lib/platform/store/statement";
import type { Transaction } from "@/lib/platform/store/transaction";

/** The tally under this reason counts each row once, however many rules it broke. */
export const ANY_REASON = "";

const COLUMNS = { datasetId: "int", reason: "text", runId: "int", at: "float", pending: "float" } as const;
const ADD = onConflict("QuarantineTally", ["datasetId", "reason", "runId"], ["pending", "at"], (stored, sent) =>
  sent.includes("pending") ? `${stored} + ${sent}` : sent,
);

interface Tally {
  datasetId: number;
  reason: string;
  runId: number;
  at: number;
  pending: number;
}

export async function recountBacklog(tx: Transaction, datasetIds: Iterable<number>): Promise<void> {
  const tallies = sql`FROM "QuarantineTally" t WHERE t."datasetId" = "Dataset".id AND t.reason = ${ANY_REASON}`;
  await tx.execute(sql`
    UPDATE "Dataset" SET revision = ${tx.revision},
      pending = (SELECT coalesce(sum(t.pending), 0) ${tallies}), "oldestPendingAt" = (SELECT min(t.at) ${tallies})
    WHERE id IN ${idList(datasetIds)}`);
}

/** Takes some blocks out of the tallies as they were, and puts them in as they are. */
export async function adjustTallies(
  tx: Transaction,
  before: (BlockHead & Summary)[],
  after: (BlockHead & Summary)[],
): Promise<void> {
  const tallies = new Map<string, Tally>();
  for (const [sign, blocks] of [
    [-1, before],
    [1, after],
  ] as const) {
    for (const { datasetId, runId, at, standing, kinds } of blocks) {
      for (const { state, reasons, rows } of standing === "live" ? kinds : []) {
        for (const reason of state === "pending" ? [ANY_REASON, ...reasons] : []) {
          const tally = entryOf(tallies, `${runId} ${reason}`, () => ({ datasetId, runId, at, reason, pending: 0 }));
          Object.assign(tally, { at, pending: tally.pending + sign * rows });
        }
      }
    }
  }
  await insertRows(tx, "QuarantineTally", COLUMNS, [...tallies.values()], ADD);
  if (before.length > 0)
    await tx.execute(
      sql`DELETE FROM "QuarantineTally" WHERE "runId" IN ${idList(before.map(({ runId }) => runId))} AND pending = 0`,
    );
  await recountBacklog(tx, new Set(after.map(({ datasetId }) => datasetId)));
}
