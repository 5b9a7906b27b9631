import * as z from "zod";
import { Duration } from "@/lib/model/contract/values";
import { Label } from "@/lib/model/fields";
import { Column, Id, InQueue, type RowFilterInput, RowState, RowsQuery } from "./quarantine-rows";
import { RangeQuery } from "./range";

/** Checked by `schema`, and kept as text so that it can go back into a link. */
function asTyped(schema: z.ZodType): z.ZodOptional<z.ZodString> {
  return z
    .string()
    .refine((text) => schema.safeParse(text).success)
    .optional();
}

/** The Quarantine page's URL, when it names a dataset. */
export const QueuePageQuery = RangeQuery.safeExtend({
  ...InQueue.shape,
  tab: z.enum(["activity", "ledger"]).optional(),
  state: RowState.optional(),
  reason: Label.optional(),
  run: Label.optional(),
  origin: Label.optional(),
  olderThan: asTyped(Duration),
  newerThan: asTyped(Duration),
  assignee: Label.optional(),
  repaired: z.enum(["true", "false"]).optional(),
  batch: Label.optional(),
  action: Id.optional(),
  values: asTyped(RowsQuery.shape.values),
  /** The column to group by. */
  by: Column.optional(),
  /** The row whose drawer is open. */
  row: Id.optional(),
});
export type QueuePageQuery = z.output<typeof QueuePageQuery>;

/** A filter as the browser sends it. */
export type PageFilter = Omit<RowFilterInput, "values" | "ids" | "except" | "action"> & {
  values?: Record<string, string | null>;
  ids?: number[];
  except?: number[];
  action?: number;
};

export function filterOf(query: QueuePageQuery): PageFilter {
  const { reason, run, origin, olderThan, newerThan, assignee, repaired, batch, action } = query;
  // A run, batch or action shows its rows wherever they have got to.
  const state = query.state ?? (run || batch || action !== undefined ? undefined : "pending");
  const values = RowsQuery.shape.values.parse(query.values);
  return { state, reason, run, origin, olderThan, newerThan, assignee, repaired, batch, action, values };
}
