import type { Actor } from "@/lib/model/actor";
import { clearedColumns } from "@/lib/model/mask-rules";
import { maskRows, type RowValues } from "@/lib/model/masking";
import { isoTime } from "@/lib/model/time";
import type { Rows, RowsQuery } from "@/lib/model/views/quarantine";
import { db } from "@/lib/platform/store/current";
import { loadDataset } from "@/lib/services/datasets/load";
import { findRows } from "./find-rows";
import { requireSight } from "./guard";
import { readMasks } from "./masks";
import { columnsOfReasons } from "./reasons";

/** The only way that a quarantined row leaves the store. */
export async function listRows(actor: Actor, query: RowsQuery): Promise<Rows> {
  const dataset = await loadDataset(db(), actor, "viewer", { ...query, name: query.dataset });
  requireSight(actor, dataset);
  const { rows, next } = await findRows(dataset.id, query);
  const masked = maskRows(
    rows.map(({ values }): RowValues => JSON.parse(values)),
    clearedColumns(await readMasks(db(), dataset.id)),
  );
  const reasonsOf = rows.map(({ reasons }): string[] => JSON.parse(reasons));
  const columnOf = await columnsOfReasons(dataset.id, reasonsOf.flat());
  const items = rows.map(({ id, origin, run }, index) => {
    const reasons = reasonsOf[index] ?? [];
    const offending = [...new Set(reasons.flatMap((reason) => columnOf.get(reason) ?? []))];
    const values = masked.rows[index] ?? {};
    const { state, key, contract, at } = run;
    return { id, state, reasons, origin, run: key, contract, at: isoTime(at), values, offending };
  });
  return { items, next, columns: masked.columns };
}
