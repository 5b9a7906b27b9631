import { type Actor, maySeeRows } from "@/lib/model/actor";
import { sumBy } from "@/lib/model/collections";
import { awaitingSteward, clearedColumns } from "@/lib/model/mask-rules";
import { AGEING_MS } from "@/lib/model/quarantine/ageing";
import { stateIn } from "@/lib/model/quarantine/row";
import { DAY, isoTime, isoTimeOrNull } from "@/lib/model/time";
import type { QueueQuery, QueueView } from "@/lib/model/views/quarantine";
import { QUARANTINE_STATES } from "@/lib/model/vocabulary";
import { db } from "@/lib/platform/store/current";
import { idList } from "@/lib/platform/store/dialect";
import { NOTHING, sql } from "@/lib/platform/store/statement";
import { findCurrent } from "@/lib/services/contracts/find";
import { loadDataset } from "@/lib/services/datasets/load";
import { findRuns, withKey } from "@/lib/services/runs/records";
import { type Entry, readIndex } from "./blocks/search";
import { columnsInOrder } from "./columns";
import { findDestination } from "./destination";
import { findStewards } from "./guard";
import { ledgersOf, ledgerTotals } from "./ledger";
import { readMasks } from "./masks";
import { offendingIn } from "./offending";
import { readReasons } from "./reasons";
import { retentionOf } from "./retention";
import { ANY_REASON } from "./tally";

const RUNS_OFFERED = 30;

function countRows(entries: Entry[]): Pick<QueueView, "counts" | "ageing"> {
  const counts = Object.fromEntries(QUARANTINE_STATES.map((state) => [state, 0])) as QueueView["counts"];
  const cutoff = Date.now() - AGEING_MS;
  let ageing = 0;
  for (const { at, standing, kinds } of entries) {
    for (const kind of kinds) {
      const state = stateIn(standing, kind.state);
      counts[state] += kind.rows;
      if (state === "pending" && at <= cutoff) ageing += kind.rows;
    }
  }
  return { counts, ageing };
}

/** The counts and reasons of one dataset's queue, or of one run's part of it. It holds nothing from any row. */
export async function readQueue(actor: Actor, { dataset: name, environment, run }: QueueQuery): Promise<QueueView> {
  const dataset = await loadDataset(db(), actor, "viewer", { name, environment });
  const chosen = run === undefined ? undefined : await findRuns(dataset.id, withKey(dataset.id, run), RUNS_OFFERED);
  const ledgers = chosen ? await ledgersOf(dataset.id, chosen) : [await ledgerTotals(dataset)];
  const { entries } = await readIndex(dataset.id);
  const { counts, ageing } = countRows(
    chosen ? entries.filter(({ runId }) => chosen.some(({ id }) => id === runId)) : entries,
  );
  const reasons = await readReasons(
    [dataset.id],
    chosen ? sql`AND "runId" IN ${idList(chosen.map(({ id }) => id))}` : NOTHING,
  );
  const runs = await db().query<{ id: string; at: number; pending: number }>(sql`
    SELECT r.key AS id, t.at, t.pending FROM "QuarantineTally" t CROSS JOIN "Run" r
    WHERE t."datasetId" = ${dataset.id} AND t.reason = ${ANY_REASON} AND r.id = t."runId"
    ORDER BY t.at DESC, t."runId" DESC LIMIT ${RUNS_OFFERED}`);
  const contract = (await findCurrent(db(), dataset.id))?.contract;
  const masks = await readMasks(db(), dataset.id);
  const cleared = clearedColumns(masks);
  const columns = columnsInOrder(
    contract,
    masks.map(({ column }) => column),
  );
  const offending = await offendingIn(db(), dataset.id);
  const isSteward = maySeeRows(actor, dataset.owner);
  const stewards = isSteward ? await findStewards(dataset.owner) : [];
  const { how, because } = await findDestination(dataset.id);
  const { expireAfter } = contract?.quarantine ?? {};
  return {
    dataset: dataset.name,
    environment: dataset.environment,
    owner: dataset.owner,
    pending: counts.pending,
    releasing: counts.releasing,
    ageing,
    counts,
    oldestPendingAt: isoTimeOrNull(reasons.length > 0 ? Math.min(...reasons.map(({ oldestAt }) => oldestAt)) : null),
    external: sumBy(ledgers, ({ external }) => external),
    reasons: reasons.map(({ name, pending, oldestAt }) => ({
      name,
      pending,
      column: offending(name, columns)[0] ?? null,
      oldestPendingAt: isoTime(oldestAt),
    })),
    runs: runs.map((each) => ({ ...each, at: isoTime(each.at) })),
    maySeeRows: isSteward,
    columns: columns.map((column) => ({ name: column, masked: !cleared.has(column), revealed: false })),
    awaitingSteward: contract ? awaitingSteward(masks, contract) : [],
    assignees: stewards.map(({ email, name }) => ({ email, name })),
    me: stewards.find(({ id }) => id === actor.userId)?.email ?? null,
    retentionDays: retentionOf(contract) / DAY,
    expireAfterDays: expireAfter === undefined ? null : expireAfter / DAY,
    release: { how, because },
  };
}
