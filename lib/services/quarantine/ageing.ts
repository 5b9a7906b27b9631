import { AGEING_MS } from "@/lib/model/quarantine/ageing";
import { MINUTE } from "@/lib/model/time";
import { inTurns } from "@/lib/platform/pace";
import { readTuples } from "@/lib/platform/store/bulk";
import { db } from "@/lib/platform/store/current";
import { idList } from "@/lib/platform/store/dialect";
import { sql } from "@/lib/platform/store/statement";
import type { Catalog } from "@/lib/services/datasets/catalog";
import { followCatalog } from "@/lib/services/datasets/follow";

const STEP_MS = 10 * MINUTE;
const DATASETS_AT_ONCE = 2000;

export interface Ageing {
  /** By dataset. */
  rows: Map<number, number>;
  total: number;
}

/** The recent rows are counted and taken from the rest, since a neglected queue's old ones have no end. */
function countAgeing(ids: number[], cutoff: number): Promise<[id: number, rows: number][]> {
  return readTuples(
    db(),
    ["id", "ageing"],
    sql`FROM (SELECT id, pending - (SELECT coalesce(sum(b.pending), 0) FROM "QuarantineBlock" b
      WHERE b."datasetId" = d.id AND b.standing = 'live' AND b.at > ${cutoff}) AS ageing
    FROM "Dataset" d WHERE id IN ${idList(ids)}) AS counted`,
  );
}

/** Pending rows that are ageing. */
export function readAgeing(catalog: Catalog): Promise<Ageing> {
  const cutoff = Math.floor(Date.now() / STEP_MS) * STEP_MS - AGEING_MS;
  return followCatalog<Ageing>(catalog, {
    key: "ageing",
    basis: cutoff,
    begin: () => ({ rows: new Map(), total: 0 }),
    async update({ rows, total }, { gone, come }) {
      const due = come.filter(({ oldestPendingAt }) => (oldestPendingAt ?? Infinity) <= cutoff).map(({ id }) => id);
      const counted = await inTurns(due, DATASETS_AT_ONCE, (ids) => countAgeing(ids, cutoff));
      const left = gone.reduce((sum, { id }) => sum - (rows.get(id) ?? 0), total);
      for (const { id } of gone) rows.delete(id);
      for (const [id, ageing] of counted) rows.set(id, ageing);
      return { rows, total: counted.reduce((sum, [, ageing]) => sum + ageing, left) };
    },
  });
}
