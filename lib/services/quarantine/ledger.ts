import type { Actor } from "@/lib/model/actor";
import { sumBy } from "@/lib/model/collections";
import { isoTime } from "@/lib/model/time";
import type { LedgerQuery, LedgerView, LoadLedger, RowStates, Settlement } from "@/lib/model/views/quarantine-ledger";
import { LEDGER_STATES, type LedgerState } from "@/lib/model/vocabulary";
import type { Run } from "@/lib/platform/generated/sqlite/client";
import { db } from "@/lib/platform/store/current";
import { idList, textList } from "@/lib/platform/store/dialect";
import { literal, sql } from "@/lib/platform/store/statement";
import { findParsed } from "@/lib/services/contracts/find";
import { loadDataset } from "@/lib/services/datasets/load";
import { remember } from "@/lib/services/revision";
import { nextAfter, olderThan } from "@/lib/services/runs/keyset";
import { findRuns } from "@/lib/services/runs/records";

type Held = Record<LedgerState, number>;

const NONE_HELD = Object.fromEntries(LEDGER_STATES.map((state) => [state, 0])) as Held;
const SUMS = literal(LEDGER_STATES.map((state) => `coalesce(sum(b.${state}), 0) AS ${state}`).join(", "));
export const ROWS_IN_BLOCK = literal(LEDGER_STATES.map((state) => `b.${state}`).join(" + "));

function rowsIn(held: Held): number {
  return sumBy(LEDGER_STATES, (state) => held[state]);
}

function statesOf({ stopped, replaced, quarantined }: Run, held: Held): RowStates {
  if (stopped) return { ...NONE_HELD, external: 0 };
  const external = Math.max(0, (quarantined ?? 0) - rowsIn(held));
  return replaced
    ? { ...held, pending: 0, superseded: held.superseded + held.pending + external, external: 0 }
    : { ...held, external };
}

function settlementOf(
  { stopped, replaced }: Run,
  { pending, releasing, external }: RowStates,
  isReconciled: boolean,
): Settlement {
  if (stopped || replaced) return stopped ? "stopped" : "replaced";
  if (pending + releasing > 0) return "open";
  if (!isReconciled) return "unreconciled";
  return external > 0 ? "external" : "settled";
}

/** A reconciliation that could not run has no comparison, so its contract has to say which checks those are. */
async function unreconciledAmong(datasetId: number, runs: Run[]): Promise<Set<number>> {
  const contracts = await findParsed(
    db(),
    datasetId,
    runs.flatMap(({ contract }) => contract ?? []),
  );
  const names = [...contracts.values()].flatMap(({ contract }) => contract.reconcile.map(({ name }) => name));
  const differing = await db().query<{ runId: number }>(sql`
    SELECT x."runId" FROM "Result" x CROSS JOIN "Check" c WHERE x."runId" IN ${idList(runs.map(({ id }) => id))}
      AND x.status <> 'pass' AND c.id = x."checkId" AND (x.comparison IS NOT NULL OR c.name IN ${textList(names)})`);
  return new Set(differing.map(({ runId }) => runId));
}

/** Rows that were sent without counts are taken as received and quarantined, so that every ledger adds up. */
export async function ledgersOf(datasetId: number, runs: Run[]): Promise<LoadLedger[]> {
  const sums = await db().query<Held & { runId: number }>(sql`
    SELECT b."runId", ${SUMS} FROM "QuarantineBlock" b WHERE b."runId" IN ${idList(runs.map(({ id }) => id))} GROUP BY b."runId"`);
  const heldBy = new Map(sums.map(({ runId, ...held }) => [runId, held]));
  const unreconciled = await unreconciledAmong(datasetId, runs);
  return runs.map((run) => {
    const held = heldBy.get(run.id) ?? NONE_HELD;
    const [quarantined, dropped] = [run.quarantined ?? rowsIn(held), run.dropped ?? 0];
    const received = run.received ?? quarantined;
    const states = statesOf(run, held);
    const settlement = settlementOf(run, states, !unreconciled.has(run.id));
    const counts = { received, accepted: received - dropped - quarantined, dropped, quarantined };
    return {
      run: run.key,
      at: isoTime(run.at),
      delivery: run.delivery,
      ...counts,
      ...states,
      settlement,
      settled: settlement === "settled",
    };
  });
}

async function sumLedgers(datasetId: number): Promise<LedgerView["totals"]> {
  const [sums] = await db().query<Held & Record<"received" | "dropped" | "quarantined" | "uncounted", number>>(sql`
    SELECT * FROM (
      SELECT ${SUMS}, coalesce(sum(CASE WHEN r.received IS NULL THEN ${ROWS_IN_BLOCK} END), 0) AS uncounted
      FROM "QuarantineBlock" b CROSS JOIN "Run" r WHERE b."datasetId" = ${datasetId} AND b.standing = 'live' AND r.id = b."runId"
    ) AS held CROSS JOIN (
      SELECT coalesce(sum(received), 0) AS received, coalesce(sum(dropped), 0) AS dropped, coalesce(sum(quarantined), 0) AS quarantined
      FROM "DatasetDay" WHERE "datasetId" = ${datasetId}
    ) AS days`);
  const { uncounted, ...totals } = sums as NonNullable<typeof sums>;
  const [received, quarantined] = [totals.received + uncounted, totals.quarantined + uncounted];
  const accepted = received - totals.dropped - quarantined;
  return { ...totals, received, accepted, quarantined, external: Math.max(0, quarantined - rowsIn(totals)) };
}

export function ledgerTotals({ id, revision }: { id: number; revision: number }): Promise<LedgerView["totals"]> {
  return remember(`ledger ${id}`, revision, () => sumLedgers(id));
}

/** Counts only, so anyone may read it. */
export async function readLedger(
  actor: Actor,
  { dataset: name, environment, cursor, limit }: LedgerQuery,
): Promise<LedgerView> {
  const dataset = await loadDataset(db(), actor, "viewer", { name, environment });
  const routesRows = sql`AND (r.received IS NOT NULL OR EXISTS (SELECT 1 FROM "QuarantineBlock" b WHERE b."runId" = r.id))`;
  const isLoad = sql`AND (r.mode = 'load' OR r.written IS NOT NULL)`;
  const runs = await findRuns(dataset.id, sql`${routesRows} ${isLoad} ${olderThan(cursor)}`, limit + 1);
  return {
    items: await ledgersOf(dataset.id, runs.slice(0, limit)),
    next: nextAfter(runs, limit),
    totals: await ledgerTotals(dataset),
  };
}
