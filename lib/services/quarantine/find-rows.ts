// Rows are read a run at a time, newest run first and each in the order it was sent. The tally says which runs have
// a reason, so that a rare one is found without reading the rest of a large queue.
import type { RowsQuery } from "@/lib/model/views/quarantine";
import type { QuarantineState } from "@/lib/model/vocabulary";
import { db } from "@/lib/platform/store/current";
import { contains, selectRows } from "@/lib/platform/store/dialect";
import { NOTHING, type Statement, sql } from "@/lib/platform/store/statement";
import { cursorAt, NEWEST_FIRST, olderThan } from "@/lib/services/runs/keyset";
import { withKey } from "@/lib/services/runs/records";
import { ANY_REASON, STATE_OF_RUN } from "./tally";

interface HoldingRun {
  id: number;
  key: string;
  at: number;
  contract: string | null;
  state: QuarantineState;
}

/** As stored: nothing in it is masked. */
export interface StoredRow {
  id: number;
  run: HoldingRun;
  reasons: string;
  origin: string | null;
  values: string;
}

function hasReason(reason: string | undefined): Statement {
  if (reason === undefined) return NOTHING;
  const listed = (before: string): Statement => contains(sql`q.reasons`, before + JSON.stringify(reason));
  return sql`AND (${listed("[")} OR ${listed(",")})`;
}

function holdsRows(datasetId: number, state: QuarantineState | undefined, reason: string | undefined): Statement {
  if (state === "pending") {
    return sql`AND r.id IN (
      SELECT "runId" FROM "QuarantineTally" WHERE "datasetId" = ${datasetId} AND reason = ${reason ?? ANY_REASON})`;
  }
  return sql`${state ? sql`AND ${STATE_OF_RUN} = ${state}` : NOTHING}
    AND EXISTS (SELECT 1 FROM "QuarantineRow" q WHERE q."runId" = r.id ${hasReason(reason)})`;
}

export async function findRows(
  datasetId: number,
  { run, reason, state = run ? undefined : "pending", cursor, limit }: RowsQuery,
): Promise<{ rows: StoredRow[]; next: string | null }> {
  const [at = 0, lastRun = 0, lastRow = 0] = cursor?.split("_").map(Number) ?? [];
  // Each run has a row to give, apart perhaps from the one that the last page ended in.
  const runs = await db().query<HoldingRun>(sql`
    SELECT r.id, r.key, r.at, r.contract, ${STATE_OF_RUN} AS state FROM "Run" r
    WHERE r."datasetId" = ${datasetId} ${olderThan(cursor && cursorAt({ at, id: lastRun + 1 }))}
      ${run ? withKey(datasetId, run) : NOTHING} ${holdsRows(datasetId, state, reason)}
    ${NEWEST_FIRST} LIMIT ${limit + 2}`);
  const wanted = runs.map(({ id, state }, position) => ({ position, id, state, after: id === lastRun ? lastRow : 0 }));
  const found = await db().query<Omit<StoredRow, "run"> & { position: number }>(sql`
    SELECT s.position, shown.id, shown.reasons, shown.origin, shown."values"
    FROM (${selectRows({ position: "int", id: "int", state: "text", after: "int" }, wanted)}) AS s CROSS JOIN "QuarantineRow" shown
    WHERE shown.id IN (
      SELECT q.id FROM "QuarantineRow" q WHERE q."runId" = s.id AND q.state = s.state AND q.id > s.after ${hasReason(reason)}
      ORDER BY q.id LIMIT ${limit + 1})
    ORDER BY s.position, shown.id LIMIT ${limit + 1}`);
  const rows = found.map(({ position, ...row }) => ({ ...row, run: runs[position] as HoldingRun }));
  const last = rows.length > limit && rows[limit - 1];
  return { rows: rows.slice(0, limit), next: last ? `${cursorAt(last.run)}_${last.id}` : null };
}
