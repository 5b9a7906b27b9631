import { AGEING_MS } from "@/lib/model/quarantine/ageing";
import { MINUTE } from "@/lib/model/time";
import { db } from "@/lib/platform/store/current";
import { idList } from "@/lib/platform/store/dialect";
import { sql } from "@/lib/platform/store/statement";
import type { Catalog } from "@/lib/services/datasets/catalog";
import { remember } from "@/lib/services/revision";
import { ANY_REASON } from "./tally";

const STEP_MS = 10 * MINUTE;

interface Counted {
  revision: number;
  cutoff: number;
  rows: Map<number, number>;
}

/** Pending rows that are ageing, by dataset. After a write only the datasets that changed are counted again. */
export async function readAgeing({
  environment,
  revision: { data: revision },
  byId,
}: Catalog): Promise<ReadonlyMap<number, number>> {
  const cutoff = Math.floor(Date.now() / STEP_MS) * STEP_MS - AGEING_MS;
  const { rows } = await remember<Counted>(`ageing ${environment}`, `${revision} ${cutoff}`, async (previous) => {
    const rows = new Map<number, number>();
    const due: number[] = [];
    for (const { id, oldestPendingAt, revision: changedAt } of byId.values()) {
      if ((oldestPendingAt ?? Infinity) > cutoff) continue;
      const counted = previous?.cutoff === cutoff && changedAt <= previous.revision ? previous.rows.get(id) : undefined;
      if (counted === undefined) due.push(id);
      else rows.set(id, counted);
    }
    const sums =
      due.length === 0
        ? []
        : await db().query<{ datasetId: number; pending: number }>(sql`
      SELECT "datasetId", sum(pending) AS pending FROM "QuarantineTally"
      WHERE "datasetId" IN ${idList(due)} AND reason = ${ANY_REASON} AND at <= ${cutoff} GROUP BY "datasetId"`);
    for (const { datasetId, pending } of sums) rows.set(datasetId, pending);
    return { revision, cutoff, rows };
  });
  return rows;
}
