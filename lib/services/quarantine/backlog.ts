import type { Actor } from "@/lib/model/actor";
import { known } from "@/lib/model/collections";
import { backlogByDay, type Movements } from "@/lib/model/quarantine/backlog";
import type { DayRange } from "@/lib/model/ranges";
import { DAY, dayOf } from "@/lib/model/time";
import type { BacklogQuery, BacklogView } from "@/lib/model/views/quarantine-ledger";
import { resolveRange, viewRange } from "@/lib/model/views/range";
import { inTurns } from "@/lib/platform/pace";
import { readRows, readTuples } from "@/lib/platform/store/bulk";
import { db } from "@/lib/platform/store/current";
import { idList } from "@/lib/platform/store/dialect";
import { sql } from "@/lib/platform/store/statement";
import { authoriseIn } from "@/lib/services/authorise";
import { type Catalog, readCatalog } from "@/lib/services/datasets/catalog";
import { followCatalog } from "@/lib/services/datasets/follow";
import { loadDataset } from "@/lib/services/datasets/load";

const DATASETS_AT_ONCE = 250;

async function readMovements(ids: number[], firstDay: number): Promise<[id: number, Movements][]> {
  const from = firstDay * DAY;
  const shares = new Map(ids.map((id): [number, Movements] => [id, { open: 0, arrivals: [], closings: [] }]));
  // Only blocks within the range are read, and the few that are being released. A time of 0 marks a total.
  // The `||` keeps the planner on the index of those few.
  const loads = await readTuples<[number, number, number]>(
    db(),
    ["datasetId", "at", "open"],
    sql`FROM (SELECT "datasetId", at, pending + releasing AS open FROM "QuarantineBlock"
        WHERE "datasetId" IN ${idList(ids)} AND standing = 'live' AND at >= ${from}
      UNION ALL SELECT id, 0, pending FROM "Dataset" WHERE id IN ${idList(ids)}
      UNION ALL SELECT "datasetId", 0, releasing FROM "QuarantineBlock"
        WHERE "datasetId" IN ${idList(ids)} AND releasing > 0 AND standing || '' = 'live') AS loads`,
  );
  // A row has arrived if it is open or was closed. A repeat in a quarantine table is neither.
  function arrive({ arrivals }: Movements, at: number, rows: number): void {
    if (at >= from) arrivals[dayOf(at) - firstDay] = (arrivals[dayOf(at) - firstDay] ?? 0) + rows;
  }
  for (const [datasetId, at, open] of loads) {
    if (at === 0) known(shares, datasetId).open += open;
    else arrive(known(shares, datasetId), at, open);
  }
  const closed = await readRows<{ datasetId: number; at: number; standing: string; closings: string }>(
    db(),
    ["datasetId", "at", "standing", "closings"],
    sql`FROM "QuarantineBlock" WHERE "datasetId" IN ${idList(ids)} AND "lastClosedAt" >= ${from}`,
  );
  for (const { datasetId, at, closings } of closed.filter(({ standing }) => standing === "live")) {
    const share = known(shares, datasetId);
    for (const closing of JSON.parse(closings) as Movements["closings"]) {
      share.closings.push(closing);
      arrive(share, at, closing[3]);
    }
  }
  return [...shares];
}

function addTo(sum: Movements, { open, arrivals }: Movements, sign: number): void {
  sum.open += sign * open;
  arrivals.forEach((rows, day) => {
    sum.arrivals[day] = (sum.arrivals[day] ?? 0) + sign * rows;
  });
}

type Days = Omit<BacklogView, "range">;

async function readAllDays(catalog: Catalog, range: DayRange): Promise<Days> {
  const { days } = await followCatalog<{ shares: Map<number, Movements>; sum: Movements; days?: Days }>(catalog, {
    key: "backlog",
    basis: `${range.first} ${range.last}`,
    begin: () => ({ shares: new Map(), sum: { open: 0, arrivals: [], closings: [] } }),
    async update({ shares, sum }, { gone, come }) {
      const closings = new Set(sum.closings);
      for (const { id } of gone) {
        addTo(sum, known(shares, id), -1);
        for (const closing of known(shares, id).closings) closings.delete(closing);
        shares.delete(id);
      }
      const ids = come.map(({ id }) => id);
      for (const [id, share] of await inTurns(ids, DATASETS_AT_ONCE, (some) => readMovements(some, range.first))) {
        addTo(sum, share, 1);
        for (const closing of share.closings) closings.add(closing);
        shares.set(id, share);
      }
      sum.closings = [...closings];
      return { shares, sum, days: backlogByDay(sum, range) };
    },
  });
  return days as Days;
}

async function readDaysOf(id: number, range: DayRange): Promise<Days> {
  return backlogByDay(known(new Map(await readMovements([id], range.first)), id), range);
}

/** Of the rows that Sluice holds. Stopped and replaced loads are left out. */
export async function readBacklog(actor: Actor, query: BacklogQuery): Promise<BacklogView> {
  const environment = authoriseIn(actor, "viewer", query.environment);
  const dataset =
    query.dataset === undefined
      ? undefined
      : await loadDataset(db(), actor, "viewer", { name: query.dataset, environment });
  const range = resolveRange(query);
  const days = dataset ? await readDaysOf(dataset.id, range) : await readAllDays(await readCatalog(environment), range);
  return { range: viewRange(query, range), ...days };
}
