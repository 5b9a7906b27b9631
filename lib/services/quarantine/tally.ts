import { chunksOf, entryOf } from "@/lib/model/collections";
import type { QuarantinedRow } from "@/lib/model/report";
import type { QuarantineState } from "@/lib/model/vocabulary";
import { insertRows, onConflict } from "@/lib/platform/store/bulk";
import { idList } from "@/lib/platform/store/dialect";
import { sql } from "@/lib/platform/store/statement";
import type { Transaction } from "@/lib/platform/store/transaction";
import { placeMasks } from "./masks";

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

export interface HeldRows extends Omit<Tally, "reason" | "pending"> {
  state: QuarantineState;
  rows: QuarantinedRow[];
}

const ROW_COLUMNS = {
  datasetId: "int",
  runId: "int",
  state: "text",
  reasons: "text",
  origin: "text",
  values: "text",
} as const;
const TALLY_COLUMNS = { datasetId: "int", reason: "text", runId: "int", at: "float", pending: "float" } as const;

async function addToTallies(tx: Transaction, groups: (Omit<Tally, "reason"> & { reasons: string[] })[]): Promise<void> {
  const tallies = new Map<string, Tally>();
  for (const { datasetId, runId, at, reasons, pending } of groups) {
    for (const reason of [ANY_REASON, ...reasons]) {
      entryOf(tallies, `${runId} ${reason}`, () => ({ datasetId, runId, at, reason, pending: 0 })).pending += pending;
    }
  }
  const add = onConflict("QuarantineTally", ["datasetId", "reason", "runId"], ["pending"], (a, b) => `${a} + ${b}`);
  await insertRows(tx, "QuarantineTally", TALLY_COLUMNS, [...tallies.values()], add);
}

/** Stores rows, and adds the pending ones to their queues. */
export async function holdRows(tx: Transaction, held: HeldRows[]): Promise<void> {
  if (held.length === 0) return;
  const rows = held.flatMap(({ datasetId, runId, at, state, rows }) =>
    rows.map((row) => ({ datasetId, runId, at, state, pending: 1, ...row })),
  );
  for (const chunk of chunksOf(rows, ROWS_PER_STATEMENT)) {
    const stored = chunk.map(({ datasetId, runId, state, reasons, origin, values }) => {
      return { datasetId, runId, state, reasons: JSON.stringify(reasons), origin, values: JSON.stringify(values) };
    });
    await insertRows(tx, "QuarantineRow", ROW_COLUMNS, stored);
  }
  await placeMasks(tx, held);
  await addToTallies(
    tx,
    rows.filter(({ state }) => state === "pending"),
  );
  await recountBacklog(
    tx,
    held.map(({ datasetId }) => datasetId),
  );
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
  await tx.execute(sql`DELETE FROM "QuarantineTally" WHERE "runId" IN ${runIds}`);
  await addToTallies(
    tx,
    groups.map((group) => ({ ...group, reasons: JSON.parse(group.reasons) })),
  );
  await recountBacklog(tx, datasetIds);
}
