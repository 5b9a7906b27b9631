import { setImmediate as nextTurn } from "node:timers/promises";
import type { Actor } from "@/lib/model/actor";
import { chunksOf, known } from "@/lib/model/collections";
import { backlogByDay, type Movements } from "@/lib/model/quarantine/backlog";
import { DAY, dayOf } from "@/lib/model/time";
import type { BacklogQuery, BacklogView } from "@/lib/model/views/quarantine-ledger";
import { resolveRange, viewRange } from "@/lib/model/views/range";
import { readRows, readTuples } from "@/lib/platform/store/bulk";
import { db } from "@/lib/platform/store/current";
import { idList } from "@/lib/platform/store/dialect";
import { sql } from "@/lib/platform/store/statement";
import { authoriseIn } from "@/lib/services/authorise";
import { readCatalog } from "@/lib/services/datasets/catalog";
import { loadDataset } from "@/lib/services/datasets/load";
import { remember } from "@/lib/services/revision";

const DATASETS_AT_ONCE = 100;

/** One dataset's, as of its revision. */
interface Share extends Movements {
  revision: number;
}

type Shares = Map<number, Share>;

async function fillShares(shares: Shares, ids: number[], firstDay: number): Promise<void> {
  const from = firstDay * DAY;
  const live = sql`FROM "QuarantineBlock" b WHERE b."datasetId" IN ${idList(ids)} AND b.standing = 'live'`;
  const loads = await readTuples<[number, number, number]>(
    db(),
    ["datasetId", "at", "open"],
    sql`FROM (SELECT b."datasetId", CASE WHEN b.at >= ${from} THEN b.at ELSE 0 END AS at,
      sum(b.pending + b.releasing) AS open ${live} GROUP BY 1, 2) AS loads`,
  );
  // A row has arrived if it is open or was closed. A repeat in a quarantine table is neither.
  function arrive({ arrivals }: Share, at: number, rows: number): void {
    if (at >= from) arrivals[dayOf(at) - firstDay] = (arrivals[dayOf(at) - firstDay] ?? 0) + rows;
  }
  for (const [datasetId, at, open] of loads) {
    const share = known(shares, datasetId);
    share.open += open;
    arrive(share, at, open);
  }
  const closed = await readRows<{ datasetId: number; at: number; closings: string }>(
    db(),
    ["datasetId", "at", "closings"],
    sql`${live} AND b."lastClosedAt" >= ${from}`,
  );
  for (const { datasetId, at, closings } of closed) {
    const share = known(shares, datasetId);
    for (const closing of JSON.parse(closings) as Movements["closings"]) {
      share.closings.push(closing);
      arrive(share, at, closing[3]);
    }
  }
}

/** After a write only the datasets that changed are read again. */
async function updateShares(
  datasets: Iterable<{ id: number; revision: number }>,
  firstDay: number,
  previous: Shares | undefined,
): Promise<Shares> {
  const shares: Shares = new Map();
  const changed: number[] = [];
  for (const { id, revision } of datasets) {
    const kept = previous?.get(id);
    if (kept?.revision !== revision) changed.push(id);
    shares.set(id, kept?.revision === revision ? kept : { revision, open: 0, arrivals: [], closings: [] });
  }
  for (const ids of chunksOf(changed, DATASETS_AT_ONCE)) {
    await fillShares(shares, ids, firstDay);
    if (changed.length > DATASETS_AT_ONCE) await nextTurn();
  }
  return shares;
}

function sumOf(shares: Shares): Movements {
  const sum: Movements = { open: 0, arrivals: [], closings: [] };
  for (const { open, arrivals, closings } of shares.values()) {
    sum.open += open;
    for (let day = 0; day < arrivals.length; day++) sum.arrivals[day] = (sum.arrivals[day] ?? 0) + (arrivals[day] ?? 0);
    for (const closing of closings) sum.closings.push(closing);
  }
  return sum;
}

/** Of the rows that Sluice holds. Stopped and replaced loads are left out. */
export async function readBacklog(actor: Actor, query: BacklogQuery): Promise<BacklogView> {
  const environment = authoriseIn(actor, "viewer", query.environment);
  const dataset =
    query.dataset === undefined
      ? undefined
      : await loadDataset(db(), actor, "viewer", { name: query.dataset, environment });
  const catalog = await readCatalog(environment);
  const range = resolveRange(query);
  const { days } = await remember<{ shares: Shares; first: number; days: Omit<BacklogView, "range"> }>(
    `backlog ${environment} ${dataset?.id}`,
    `${dataset?.revision ?? catalog.revision.data} ${range.first} ${range.last}`,
    async (previous) => {
      const { first } = range;
      const shares = await updateShares(
        dataset ? [dataset] : catalog.byId.values(),
        first,
        previous?.first === first ? previous.shares : undefined,
      );
      return { shares, first, days: backlogByDay(sumOf(shares), range) };
    },
  );
  return { range: viewRange(query, range), ...days };
}
