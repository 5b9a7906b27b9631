import { type Actor, maySeeRows } from "@/lib/model/actor";
import { awaitingSteward } from "@/lib/model/mask-rules";
import { isoTime, isoTimeOrNull } from "@/lib/model/time";
import type { QueueQuery, QueueView } from "@/lib/model/views/quarantine";
import { QUARANTINE_STATES, type QuarantineState } from "@/lib/model/vocabulary";
import { db } from "@/lib/platform/store/current";
import { NOTHING, type Statement, sql } from "@/lib/platform/store/statement";
import { findCurrent } from "@/lib/services/contracts/find";
import { loadDataset } from "@/lib/services/datasets/load";
import { readMasks } from "./masks";
import { columnsOfReasons, readReasons } from "./reasons";
import { ANY_REASON } from "./tally";

const RUNS_OFFERED = 30;

interface Sums {
  pending: number | null;
  oldestAt: number | null;
  /** Pending rows that are also in a ledger. A run may send rows and no counts. */
  inLedgers: number | null;
  quarantined: number | null;
}

/** `rows` picks the quarantined rows to ask about. */
async function statesOf(rows: Statement): Promise<QuarantineState[]> {
  const states: QuarantineState[] = [];
  for (const state of QUARANTINE_STATES) {
    const found = await db().query(sql`SELECT id FROM "QuarantineRow" WHERE ${rows} AND state = ${state} LIMIT 1`);
    if (found.length > 0) states.push(state);
  }
  return states;
}

/** The counts and reasons of one dataset's queue, or of one run's part of it. It holds nothing from any row. */
export async function readQueue(actor: Actor, { dataset: name, environment, run }: QueueQuery): Promise<QueueView> {
  const dataset = await loadDataset(db(), actor, "viewer", { name, environment });
  const own = sql`"datasetId" = ${dataset.id}`;
  const ofRun = run === undefined ? undefined : sql`"runId" IN (SELECT id FROM "Run" WHERE ${own} AND key = ${run})`;
  const inRun = ofRun ? sql`AND ${ofRun}` : NOTHING;
  const tallies = sql`
    FROM "QuarantineTally" t CROSS JOIN "Run" r WHERE t.${own} AND t.reason = ${ANY_REASON} AND r.id = t."runId"`;
  const counted =
    run === undefined
      ? sql`FROM "DatasetDay" WHERE ${own}`
      : sql`FROM "Run" WHERE ${own} AND key = ${run} AND NOT stopped AND NOT replaced`;
  const [sums] = await db().query<Sums>(sql`
    SELECT sum(t.pending) AS pending, min(t.at) AS "oldestAt",
      sum(CASE WHEN r.received > 0 THEN t.pending END) AS "inLedgers", (SELECT sum(quarantined) ${counted}) AS quarantined
    ${tallies} ${inRun}`);
  const runs = await db().query<{ id: string; at: number; pending: number }>(sql`
    SELECT r.key AS id, t.at, t.pending ${tallies} ORDER BY t.at DESC, t."runId" DESC LIMIT ${RUNS_OFFERED}`);
  const reasons = await readReasons([dataset.id], inRun);
  const columns = await columnsOfReasons(
    dataset.id,
    reasons.map((reason) => reason.name),
  );
  const current = await findCurrent(db(), dataset.id);
  return {
    dataset: dataset.name,
    environment: dataset.environment,
    owner: dataset.owner,
    pending: sums?.pending ?? 0,
    oldestPendingAt: isoTimeOrNull(sums?.oldestAt ?? null),
    external: Math.max(0, (sums?.quarantined ?? 0) - (sums?.inLedgers ?? 0)),
    reasons: reasons.map(({ name, pending, oldestAt }) => ({
      name,
      pending,
      column: columns.get(name) ?? null,
      oldestPendingAt: isoTime(oldestAt),
    })),
    states: await statesOf(ofRun ?? own),
    runs: runs.map((each) => ({ ...each, at: isoTime(each.at) })),
    maySeeRows: maySeeRows(actor, dataset.owner),
    awaitingSteward: current ? awaitingSteward(await readMasks(db(), dataset.id), current.contract) : [],
  };
}
