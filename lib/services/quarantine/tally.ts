import { chunksOf, entryOf } from "@/lib/model/collections";
import type { QuarantinedRow } from "@/lib/model/report";
import { insertRows } from "@/lib/platform/store/bulk";
import { idList } from "@/lib/platform/store/dialect";
import { sql } from "@/lib/platform/store/statement";
import type { Transaction } from "@/lib/platform/store/transaction";

/** The tally under this reason counts each row once, however many rules it broke. */
export const ANY_REASON = "";

/** The state of the rows of a run `r`. */
export const STATE_OF_RUN = sql`CASE WHEN r.stopped THEN 'sample' WHEN r.replaced THEN 'superseded' ELSE 'pending' END`;

const ROWS_PER_STATEMENT = 10_000;

interface Tally {
  datasetId: number;
  reason: string;
  runId: number;
  at: number;
  pending: number;
}

export interface HeldRows {
  runId: number;
  datasetId: number;
  rows: QuarantinedRow[];
}

/** Stores rows as pending. Follow it with `settleRows` for their runs. */
export async function holdRows(tx: Transaction, held: HeldRows[]): Promise<void> {
  const columns = {
    datasetId: "int",
    runId: "int",
    state: "text",
    reasons: "text",
    origin: "text",
    values: "text",
  } as const;
  const rows = held.flatMap(({ runId, datasetId, rows }) => rows.map((row) => ({ runId, datasetId, row })));
  for (const chunk of chunksOf(rows, ROWS_PER_STATEMENT)) {
    const stored = chunk.map(({ runId, datasetId, row: { reasons, origin, values } }) => {
      return {
        datasetId,
        runId,
        state: "pending",
        reasons: JSON.stringify(reasons),
        origin,
        values: JSON.stringify(values),
      };
    });
    await insertRows(tx, "QuarantineRow", columns, stored);
  }
}

export async function recountBacklog(tx: Transaction, datasetIds: Iterable<number>): Promise<void> {
  const tallies = sql`FROM "QuarantineTally" t WHERE t."datasetId" = "Dataset".id AND t.reason = ${ANY_REASON}`;
  await tx.execute(sql`
    UPDATE "Dataset" SET revision = ${tx.revision},
      pending = (SELECT coalesce(sum(t.pending), 0) ${tallies}), "oldestPendingAt" = (SELECT min(t.at) ${tallies})
    WHERE id IN ${idList(datasetIds)}`);
}

/** Gives these runs' rows the state that the run now calls for, and counts the queues again. */
export async function settleRows(tx: Transaction, runs: { runId: number; datasetId: number }[]): Promise<void> {
  if (runs.length === 0) return;
  const runIds = idList(runs.map(({ runId }) => runId));
  const datasetIds = new Set(runs.map(({ datasetId }) => datasetId));
  await tx.execute(sql`
    UPDATE "QuarantineRow" SET state = ${STATE_OF_RUN} FROM "Run" r
    WHERE r.id IN ${runIds} AND "QuarantineRow"."runId" = r.id AND "QuarantineRow".state <> ${STATE_OF_RUN}`);
  const groups = await tx.query<Omit<Tally, "reason"> & { reasons: string }>(sql`
    SELECT r."datasetId", r.id AS "runId", r.at, q.reasons, count(*) AS pending
    FROM "Run" r CROSS JOIN "QuarantineRow" q WHERE r.id IN ${runIds} AND q."runId" = r.id AND q.state = 'pending'
    GROUP BY r.id, q.reasons`);
  const tallies = new Map<string, Tally>();
  for (const { reasons, pending, ...run } of groups) {
    for (const reason of [ANY_REASON, ...(JSON.parse(reasons) as string[])]) {
      entryOf(tallies, `${run.runId} ${reason}`, () => ({ ...run, reason, pending: 0 })).pending += pending;
    }
  }
  await tx.execute(sql`DELETE FROM "QuarantineTally" WHERE "runId" IN ${runIds}`);
  const columns = { datasetId: "int", reason: "text", runId: "int", at: "float", pending: "float" } as const;
  await insertRows(tx, "QuarantineTally", columns, [...tallies.values()]);
  await recountBacklog(tx, datasetIds);
}
