import type { Actor } from "@/lib/model/actor";
import { backlogByDay, type Movements } from "@/lib/model/quarantine/backlog";
import { addTo, type Closing } from "@/lib/model/quarantine/summary";
import { DAY, dayOf } from "@/lib/model/time";
import type { BacklogQuery, BacklogView } from "@/lib/model/views/quarantine-ledger";
import { resolveRange, viewRange } from "@/lib/model/views/range";
import { readRows } from "@/lib/platform/store/bulk";
import { db } from "@/lib/platform/store/current";
import { type Statement, sql } from "@/lib/platform/store/statement";
import { authoriseIn } from "@/lib/services/authorise";
import { loadDataset } from "@/lib/services/datasets/load";
import { readRevision, remember } from "@/lib/services/revision";
import { ROWS_IN_BLOCK } from "./ledger";

/** `owned` is a condition on the block `b`. */
async function readMovements(owned: Statement, from: number): Promise<Movements> {
  const live = sql`FROM "QuarantineBlock" b WHERE ${owned} AND b.standing = 'live'`;
  const [sums] = await db().query<{ open: number }>(
    sql`SELECT coalesce(sum(b.pending + b.releasing), 0) AS open ${live}`,
  );
  const loads = await readRows<{ at: number; held: number }>(
    db(),
    ["at", "held"],
    sql`FROM (SELECT b.at, sum(${ROWS_IN_BLOCK}) AS held ${live} AND b.at >= ${from} GROUP BY b.at) AS loads`,
  );
  const closed = await readRows<{ closings: string }>(db(), ["closings"], sql`${live} AND b."lastClosedAt" >= ${from}`);
  const arrivals = new Map<number, number>();
  for (const { at, held } of loads) addTo(arrivals, dayOf(at), held);
  return {
    open: sums?.open ?? 0,
    arrivals,
    closings: closed.flatMap(({ closings }): Closing[] => JSON.parse(closings)),
  };
}

/** Of the rows that Sluice holds. Stopped and replaced loads are left out. */
export async function readBacklog(actor: Actor, query: BacklogQuery): Promise<BacklogView> {
  const environment = authoriseIn(actor, "viewer", query.environment);
  const dataset =
    query.dataset === undefined
      ? undefined
      : await loadDataset(db(), actor, "viewer", { name: query.dataset, environment });
  const owned = dataset
    ? sql`b."datasetId" = ${dataset.id}`
    : sql`b."datasetId" IN (SELECT id FROM "Dataset" WHERE environment = ${environment})`;
  const range = resolveRange(query);
  const version = `${dataset?.revision ?? (await readRevision()).data} ${range.first} ${range.last}`;
  const backlog = await remember(`backlog ${environment} ${dataset?.id}`, version, async () =>
    backlogByDay(await readMovements(owned, range.first * DAY), range),
  );
  return { range: viewRange(query, range), ...backlog };
}
