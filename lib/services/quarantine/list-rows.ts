import type { Actor } from "@/lib/model/actor";
import { maskRows, type RowValues } from "@/lib/model/masking";
import { isoTime } from "@/lib/model/time";
import type { Rows, RowsQuery } from "@/lib/model/views/quarantine";
import { db } from "@/lib/platform/store/current";
import { sql } from "@/lib/platform/store/statement";
import { loadDataset } from "@/lib/services/datasets/load";
import { findRows } from "./find-rows";
import { requireSight } from "./guard";
import { columnsOfReasons } from "./reasons";

/** The only way that a quarantined row leaves the store. */
export async function listRows(actor: Actor, query: RowsQuery): Promise<Rows> {
  const dataset = await loadDataset(db(), actor, "viewer", { ...query, name: query.dataset });
  requireSight(actor, dataset);
  const { rows, next } = await findRows(dataset.id, query);
  const cleared = await db().query<{ column: string }>(sql`
    SELECT "column" FROM "ClearedColumn" WHERE "datasetId" = ${dataset.id}`);
  const masked = maskRows(
    rows.map(({ values }): RowValues => JSON.parse(values)),
    new Set(cleared.map(({ column }) => column)),
  );
  const reasonsOf = rows.map(({ reasons }): string[] => JSON.parse(reasons));
  const columnOf = await columnsOfReasons(dataset.id, reasonsOf.flat());
  const items = rows.map(({ id, origin, run }, index) => {
    const reasons = reasonsOf[index] ?? [];
    const offending = [...new Set(reasons.flatMap((reason) => columnOf.get(reason) ?? []))];
    const values = masked.rows[index] ?? {};
    return { id, state: run.state, reasons, origin, run: run.key, at: isoTime(run.at), values, offending };
  });
  return { items, next, columns: masked.columns };
}
